// The fault driver itself, between host_sample and the fake driver.
#include "campaign/plan.hpp"

#include <support/command.hpp>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <csignal>

namespace {

test::outcome run_with(const std::string& fault, test::command what = {}) {
  what.arguments.insert(what.arguments.end(), {HOST_SAMPLE, "--json"});
  what.environment.insert(
      {{"LD_PRELOAD", FAULT_DRIVER}, {"LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER}, {"FAULT", fault}});
  return test::run(what);
}

nlohmann::json damage_from(const std::string& fault) {
  const auto end = run_with(fault);
  INFO(fault, ": ", end.err);
  CHECK(test::contains(end.err, "fired " + fault));
  REQUIRE(end.exit_code == 1);
  return nlohmann::json::parse(end.out).at("mismatch");
}

unsigned long word(const nlohmann::json& text) {
  return std::stoul(text.get<std::string>(), nullptr, 16);
}

} // namespace

TEST_CASE("with no fault, it changes nothing and traces each call once") {
  CHECK(!test::contains(run_with("").err, "fault-driver"));
  const auto end = run_with("", {.environment = {{"FAULT_TRACE", "1"}}});
  CHECK(end.exit_code == 0);
  std::string calls;
  for (const fault::operation& call : fault::read_trace(end.err)) {
    calls += call.function + ':' + std::to_string(call.number) + ' ';
  }
  CHECK(calls == "cuMemsetD8Async:1 cuMemcpyAsync:1 cuMemcpyAsync:2 cuMemcpyAsync:3 cuMemcpy3D:4 ");
}

TEST_CASE("it drops a copy that was linked, found by dlsym or found by cuGetProcAddress") {
  for (const char* fault : {"drop:copy:1", "drop:copy:2", "drop:copy:3"}) {
    CHECK(damage_from(fault)["count"] == 24);
  }
}

TEST_CASE("a program that another one starts is not taken for a child") {
  const auto end = run_with("drop:copy:1", {.arguments = {"/usr/bin/timeout", "30"}});
  CHECK(test::contains(end.err, "fired drop:copy:1"));
  CHECK(end.exit_code == 1);
}

TEST_CASE("a target is a kind, a function or any call") {
  CHECK(damage_from("drop:fill:1")["count"] == 1024);
  CHECK(damage_from("drop:call:1")["count"] == 1024);
  CHECK(damage_from("drop:cuMemcpy3D:1")["index"] == 31);
}

TEST_CASE("it shortens a flat copy by a word, and a 3-D copy by a slice") {
  const auto flat = damage_from("shorten:copy:2");
  CHECK(flat["index"] == 23);
  CHECK(flat["count"] == 1);
  const auto box = damage_from("shorten:copy:4");
  CHECK(box["index"] == 55);
  CHECK(box["count"] == 12);
}

TEST_CASE("it flips exactly one bit, inside the destination") {
  for (const auto& [fault, index] : {std::pair{"flip:copy:1", 12}, std::pair{"flip:copy:4", 33}}) {
    const auto found = damage_from(fault);
    CHECK(found["index"] == index);
    CHECK(found["count"] == 1);
    CHECK((word(found["expected"]) ^ word(found["actual"])) == 1);
  }
}

TEST_CASE("it returns an error, kills, and stalls for a bounded time") {
  CHECK(test::contains(run_with("error:copy:2").out, "status 999"));
  CHECK(test::contains(run_with("error:copy:2", {.environment = {{"FAULT_ERROR", "700"}}}).out,
                       "status 700"));
  CHECK(run_with("kill:copy:2").signal == SIGKILL);
  const auto stalled = run_with("stall:copy:2", {.environment = {{"FAULT_SECONDS", "0.5"}}});
  CHECK(stalled.exit_code == 0);
  CHECK(stalled.seconds >= 0.5);
}

TEST_CASE("a fault for the child, or past the last call, does not fire") {
  for (const char* fault : {"drop:copy:1:child", "drop:copy:5"}) {
    const auto end = run_with(fault);
    CHECK(end.exit_code == 0);
    CHECK(!test::contains(end.err, "fired"));
  }
}

TEST_CASE("a fault that makes no sense ends the run with a code of its own") {
  for (const char* fault : {"banana", "drop:copy:0", "drop:copy:-1", "drop:copies:1",
                            "drop:copy:1x", "drop:copy:1:uncle", "flip:fill:1"}) {
    CAPTURE(fault);
    CHECK(run_with(fault).exit_code == 125);
  }
}
