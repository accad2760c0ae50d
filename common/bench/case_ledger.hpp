// What the cases of one run have found: known bugs and leaks, which fail no node, and new faults.
#pragma once

#include <bench/case_worker.hpp>
#include <core/code_table.hpp>
#include <core/gpu_fault.hpp>

namespace bench {

class case_ledger {
public:
  case_ledger(const sample::context& run, std::string_view sample) : run_{run}, sample_{sample} {}

  core::observations seen;

  [[nodiscard]] const core::known_bug* bug_in(const std::string& name) const {
    const auto* found = std::ranges::find_if(
        core::known_bugs, [&](const core::known_bug& bug) { return bug.covers(sample_, name); });
    return found == core::known_bugs.end() ? nullptr : found;
  }

  /// Showing a bug again would only cost another child.
  [[nodiscard]] bool has_shown(const core::known_bug* bug) const {
    const auto tried =
        bug == nullptr ? seen.known_bugs.end() : seen.known_bugs.find(std::string{bug->name});
    return tried != seen.known_bugs.end() && !tried->second.empty();
  }

  [[nodiscard]] bool has_failed() const { return !failures_.empty(); }

  void add(const std::string& name, const case_ending& end, bool watches_leaks) {
    if (end.skipped) {
      run_.note("skipped: it {}", end.text);
      return;
    }
    ++tried_;
    const core::known_bug* bug = bug_in(name);
    const std::string evidence = sample::format("\"{}\": {}", name, end.text);
    const bool strict = run_.flag("--case").has_value();
    if (bug != nullptr && bug->explains(end.flaw, end.text) &&
        !core::is_gpu_fault(end.cuda_error)) {
      run_.note("a known bug: {}: {}", bug->title, end.text);
      seen.known_bugs[std::string{bug->name}] = evidence;
      fail_if(strict, "known_driver_bug", evidence);
    } else if (end.flaw == core::flaw::leak) {
      run_.note("a leak: {}", end.text);
      seen.add({.leaks = {{name, end.text}}});
      fail_if(strict, "broken_promise:leak", evidence);
    } else if (end.flaw != core::flaw::none) {
      run_.note("FAILED: {}", end.text);
      fail_if(true, code_of(end), evidence);
      if (bug != nullptr) { // its other cases no longer show that it is absent
        seen.known_bugs.erase(std::string{bug->name});
        unsettled_.push_back(bug);
      }
    } else {
      ++run_.harness.checks;
      if (bug != nullptr && std::ranges::count(unsettled_, bug) == 0) {
        seen.known_bugs.emplace(bug->name, "");
      }
      if (watches_leaks) {
        seen.leaks.emplace(name, "");
      }
    }
  }

  void conclude() const {
    if (has_failed()) {
      run_.step("{}", "Sum up the cases"); // or the last case would get the blame
      std::string reason = failures_.front().what();
      for (const sample::failure& more : std::span{failures_}.subspan(1)) {
        reason += sample::format("; {}", more.what());
      }
      throw sample::failure{failures_.front().code, reason};
    }
    if (tried_ == 0) {
      throw sample::failure{"unsupported", "needs what this machine lacks, in each of its cases"};
    }
  }

private:
  static const char* code_of(const case_ending& end) {
    switch (end.flaw) {
    case core::flaw::wrong:
      return "broken_promise";
    case core::flaw::crash:
      return "crash:case";
    case core::flaw::stall:
      return "timeout:case";
    default:
      break;
    }
    const auto* row =
        std::ranges::find(core::code_table, end.cuda_error, &core::code_row::cuda_error);
    const bool named = end.cuda_error != 0 && row != core::code_table.end() &&
                       row->severity == core::severity::error;
    return named ? row->key.data()
                 : "cuda_error"; // NOLINT(bugprone-suspicious-stringview-data-usage): a literal
  }

  void fail_if(bool fails, const char* code, const std::string& evidence) {
    if (fails) {
      failures_.emplace_back(code, evidence);
    }
  }

  sample::context run_;
  std::string_view sample_;
  std::vector<const core::known_bug*> unsettled_;
  std::vector<sample::failure> failures_;
  std::size_t tried_ = 0;
};

} // namespace bench
