#include "judge.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>

namespace fault {
namespace {

judgement wrong(const std::string& why) {
  return {finding::wrong, why};
}

judgement judge_verdict(const trial& tried, int exit_code, const nlohmann::json& result) {
  const std::string status = result.value("status", "");
  const std::string code = result.value("code", "");
  const bool passed = exit_code == 0 && status == "pass";
  const bool mismatch = exit_code == 1 && status == "mismatch";
  const bool timeout = exit_code == 3 && status == "error" && code == "timeout";
  // A sample that only notices through its watchdog has hung.
  const bool error = exit_code == 3 && status == "error" && !timeout && code != "bug";

  if (passed) {
    return tried.expected == ending::pass ? judgement{}
                                          : judgement{finding::survived, "the sample passed"};
  }
  if (!((tried.expected == ending::mismatch && mismatch) ||
        (tried.expected == ending::error && error) ||
        (tried.expected == ending::timeout && timeout) ||
        (tried.expected == ending::failure && (mismatch || error)))) {
    return wrong("it ended with exit code " + std::to_string(exit_code) + ", " + status + ": " +
                 result.value("reason", ""));
  }
  if (!result.value("metrics", nlohmann::json::object()).empty()) {
    return wrong("it reported a speed for data that it had not verified");
  }
  // A child's first operations come before its first step, while the trace shows the parent's.
  const std::string step = result.value("step", "");
  if (timeout && (step.empty() || (!tried.victim.in_child && !tried.victim.step.empty() &&
                                   step != tried.victim.step))) {
    return wrong("the watchdog named the step \"" + step + '"');
  }
  return {};
}

} // namespace

judgement judge(const trial& tried, const test::outcome& end) {
  if (end.hung) {
    return wrong("it hung");
  }
  if (end.left_process) {
    return wrong("it left a process behind");
  }
  if (!end.left_files.empty()) {
    return wrong("it left the file " + end.left_files[0]);
  }
  if (test::contains(end.err, std::string{prefix} + "gave up")) {
    return wrong("the fault driver gave up");
  }
  for (const fault& one : tried.faults) {
    if (!test::contains(end.err, fired_line(one))) {
      return {finding::not_fired, to_string({one}) + " never fired"};
    }
  }
  if (end.signal != 0) {
    return tried.expected == ending::killed && end.signal == SIGKILL
               ? judgement{}
               : wrong("it crashed with signal " + std::to_string(end.signal));
  }
  const auto result = nlohmann::json::parse(end.out, nullptr, false);
  return result.is_object() ? judge_verdict(tried, end.exit_code, result)
                            : wrong("its output is not one JSON object");
}

std::string objection_to(const test::outcome& clean, const std::vector<trial>& plan,
                         bool simulated) {
  if (const judgement result = judge({.expected = ending::pass}, clean);
      result.found != finding::as_expected) {
    return result.why;
  }
  if (std::ranges::count(plan, ending::mismatch, &trial::expected) == 0) {
    return "the fault driver saw no copy, fill or launch";
  }
  if (test::contains(clean.err, std::string{prefix} + "refused")) {
    return "it ignored a call that two real GPUs would refuse";
  }
  if (simulated &&
      !(test::contains(clean.err, placed_line(0)) && test::contains(clean.err, placed_line(1)))) {
    return "all of its buffers landed on one GPU";
  }
  return {};
}

} // namespace fault
