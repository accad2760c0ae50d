#pragma once

#include <support/command.hpp>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

inline test::outcome run_script(const std::string& script, std::vector<std::string> flags = {}) {
  flags.insert(flags.begin(), STAND_IN);
  test::outcome end = test::run({flags, {{"SCRIPT", script}}});
  CHECK(!end.hung);
  CHECK(!end.left_process);
  CHECK(end.left_files.empty());
  return end;
}

/// Runs with --json, checks the exit code and a part of the reason, and returns the object.
inline nlohmann::json expect_end(const std::string& script, int exit_code,
                                 const std::string& reason, std::vector<std::string> flags = {}) {
  flags.emplace_back("--json");
  const test::outcome end = run_script(script, flags);
  INFO(script, ": ", end.out, end.err);
  CHECK(end.exit_code == exit_code);
  auto result = nlohmann::json::parse(end.out);
  CHECK(test::contains(result.at("reason"), reason));
  return result;
}
