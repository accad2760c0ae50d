// Runs a table of cases in child processes, so that a crash or a stall names its case, and the rest
// go on.
//
//   std::vector<bench::test_case> cases() { return {{"its name", [](const bench::trial&) {}}}; }
//   void test(const sample::context& run) { bench::run_cases(run, "my_sample", cases()); }
//   int main(int argc, char** argv) {
//     return sample::main(argc, argv, test, bench::serve<cases>, {bench::case_flag()});
//   }
#pragma once

#include <bench/case_ledger.hpp>
#include <bench/hooks.hpp>
#include <core/gpu_fault.hpp>

namespace bench {

inline sample::flag case_flag() {
  return {"--case", "TEXT",
          "Run only the case of this name, or those that contain it, and fail on a known bug or a "
          "leak too"};
}

template <auto Cases>
void serve(const sample::context& run, sample::partner& parent) {
  serve_cases(run, parent, Cases());
}

struct case_options {
  bool watches_leaks = false; // a case that passes is then recorded as free of leaks
  loan lent{};
  sample::descriptor pool{};
  double stall_seconds = 20; // a longer case must call still_going()
};

inline std::vector<std::size_t> chosen_cases(const sample::context& run,
                                             const std::vector<test_case>& cases) {
  const std::string part = run.flag("--case").value_or("");
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (cases[index].name == part) {
      return {index};
    }
    if (cases[index].name.find(part) != std::string::npos) {
      chosen.push_back(index);
    }
  }
  if (chosen.empty()) {
    throw sample::failure{"usage:case", sample::format("--case: no name contains \"{}\"", part)};
  }
  return chosen;
}

inline case_order order_for(case_order order, const core::known_bug* bug, double stall_seconds) {
  constexpr double race_seconds = 5;        // it ends when the bug shows
  constexpr double known_stall_seconds = 3; // every run on such a driver waits this long
  if (bug != nullptr && bug->is_race) {
    order.seconds = std::max(order.seconds, race_seconds);
  }
  if (bug != nullptr && bug->explains(core::flaw::stall)) {
    stall_seconds = std::min(stall_seconds, known_stall_seconds);
  }
  order.stall_seconds = static_cast<unsigned>(std::ceil(stall_seconds));
  return order;
}

/// The cases share --seconds. A long search makes many passes, so that no step is long.
inline void run_cases(const sample::context& run, std::string_view sample,
                      const std::vector<test_case>& cases, const case_options& options = {}) {
  constexpr double longest_case = 2;
  const std::vector<std::size_t> chosen = chosen_cases(run, cases);
  const double each =
      std::stod(run.flag("--seconds").value_or("0")) / static_cast<double>(chosen.size());
  const double passes = std::max(1.0, std::ceil(each / longest_case));

  case_ledger ledger{run, sample};
  const sample::finally report{[&] { hooks.observe(ledger.seen); }};
  std::optional<case_worker> worker;
  for (std::uint64_t pass = 0; static_cast<double>(pass) < passes && !ledger.has_failed(); ++pass) {
    for (const std::size_t index : chosen) {
      const std::string& name = cases[index].name;
      const core::known_bug* bug = ledger.bug_in(name);
      if (ledger.has_shown(bug)) {
        run.note("left out, for the known bug above: {}", name);
        continue;
      }
      run.step("{}", name);
      if (!worker) {
        worker.emplace(run, options.lent, options.pool);
      }
      case_ending end = worker->ask(
          order_for({index, pass, each / passes}, bug, options.stall_seconds), ledger.seen);
      const bool raced = bug != nullptr && bug->is_race;
      if (raced && end.flaw == core::flaw::none && !end.skipped) {
        end = worker->retire();
        worker.reset();
      } else if (end.flaw != core::flaw::none) {
        worker.reset();
      }
      ledger.add(name, end, options.watches_leaks);
      if (core::is_gpu_fault(end.cuda_error)) { // another child might only fault it again
        break;
      }
    }
  }
  ledger.conclude();
  if (worker) {
    worker->stop();
  }
}

} // namespace bench
