#include "campaign/plan.hpp"

#include <doctest/doctest.h>

#include <set>

namespace {

using fault::kind;
using faults = std::set<std::string>;

faults planned(const std::vector<fault::operation>& trace, const std::string& start,
               const fault::plan_options& options = {}) {
  faults found;
  for (const fault::trial& one : fault::make_plan(trace, options)) {
    if (const std::string text = to_string(one.faults); text.starts_with(start)) {
      found.insert(text);
    }
  }
  return found;
}

} // namespace

TEST_CASE("faults and operations survive being written and read") {
  const std::string text = "hold:launch:2:child,drop:wait:1";
  CHECK(to_string(fault::parse_faults(text)) == text);

  const auto trace = fault::read_trace(
      "2. Work\n   ok: a note\n" +
      fault::to_line({kind::wait, "cuStreamWaitEvent", 10, 11, 12, 13, true}) +
      fault::placed_line(1) + fault::fired_line({fault::action::drop, "copy", 1}));
  REQUIRE(trace.size() == 1);
  CHECK(to_line(trace[0]) == "fault-driver: child wait 13 cuStreamWaitEvent c a b\n");
  CHECK(trace[0].step == "2. Work");
}

TEST_CASE("each call site is hit, and a loop at its first and last turn") {
  std::vector<fault::operation> trace{{.type = kind::copy, .site = 1, .number = 1}};
  for (unsigned number = 2; number <= 9; ++number) {
    trace.push_back({.type = kind::copy, .site = 2, .number = number});
  }
  for (const std::string action : {"drop", "shorten", "flip", "error"}) {
    CHECK(planned(trace, action) ==
          faults{action + ":copy:1", action + ":copy:2", action + ":copy:9"});
  }
  CHECK(planned(trace, "kill").empty());
}

TEST_CASE("each numbered step is stalled once") {
  CHECK(planned({{.type = kind::fill, .site = 1, .number = 1, .step = "1. GPU 0"},
                 {.type = kind::sync, .site = 2, .number = 1, .step = "2. GPU 0"},
                 {.type = kind::fill, .site = 1, .number = 2, .step = "1. GPU 1"}},
                "stall") == faults{"stall:fill:1", "stall:sync:1"});
}

TEST_CASE("a wait is dropped while the work that it waits for is held back") {
  const std::vector<fault::operation> trace{
      {.type = kind::launch, .stream = 1, .site = 1, .number = 1},
      {.type = kind::launch, .stream = 2, .site = 2, .number = 2},
      {.type = kind::record, .stream = 1, .event = 7, .site = 3, .number = 1},
      {.type = kind::launch, .stream = 1, .site = 4, .number = 3},
      {.type = kind::record, .stream = 2, .event = 8, .site = 5, .number = 2},
      {.type = kind::wait, .stream = 3, .event = 7, .site = 6, .number = 1}};
  CHECK(planned(trace, "hold") == faults{"hold:launch:1", "hold:launch:1,drop:wait:1"});
  CHECK_THROWS(fault::make_plan({trace.back()}, {}));
}

TEST_CASE("a value or a semaphore orders work as an event does, and can itself be lost") {
  const std::vector<fault::operation> trace{
      {.type = kind::launch, .stream = 1, .site = 1, .number = 1},
      {.type = kind::signal, .stream = 1, .event = 7, .site = 2, .number = 1},
      {.type = kind::wait, .stream = 2, .event = 7, .site = 3, .number = 1},
      {.type = kind::update, .site = 4, .number = 1}};
  CHECK(planned(trace, "hold") == faults{"hold:launch:1", "hold:launch:1,drop:wait:1"});
  CHECK(planned(trace, "drop") == faults{"drop:launch:1", "drop:signal:1", "drop:update:1"});
}

TEST_CASE("with two processes, the producer is in the other one, and each side is killed") {
  const std::vector<fault::operation> trace{
      {.type = kind::launch, .stream = 1, .site = 1, .number = 1},
      {.type = kind::record, .stream = 1, .event = 7, .site = 2, .number = 1},
      {.type = kind::wait, .stream = 1, .event = 9, .site = 1, .number = 1, .in_child = true}};
  CHECK(planned(trace, "hold:launch:1,") == faults{"hold:launch:1,drop:wait:1:child"});
  CHECK(planned(trace, "kill") == faults{"kill:launch:1", "kill:record:1", "kill:wait:1:child"});
}

TEST_CASE("misplaced buffers and lost grants are tried on request") {
  const std::vector<fault::operation> trace{{.type = kind::alloc, .site = 1, .number = 1},
                                            {.type = kind::grant, .site = 2, .number = 1}};
  CHECK(planned(trace, "misplace").empty());
  CHECK(planned(trace, "drop").empty());
  CHECK(planned(trace, "misplace", {.simulated = true}) == faults{"misplace:alloc:1"});
  CHECK(planned(trace, "drop", {.drop_grants = true}) == faults{"drop:grant:1"});
}

TEST_CASE("the sync of a step that teaches one returns early, while its work is held back") {
  const std::vector<fault::operation> trace{
      {.type = kind::sync, .site = 1, .number = 1, .step = "2. Work"},
      {.type = kind::copy, .site = 2, .number = 1, .step = "2. Work"},
      {.type = kind::sync, .site = 3, .number = 2, .step = "2. Work"},
      {.type = kind::sync, .site = 4, .number = 3, .step = "2. Work"},
      {.type = kind::copy, .site = 5, .number = 2, .step = "3. More"}};
  CHECK(planned(trace, "hold").empty());
  CHECK(planned(trace, "hold", {.host_waits = {"2"}}) ==
        faults{"hold:copy:1,hurry:sync:2", "hold:copy:1"});
  CHECK_THROWS(planned(trace, "hold", {.host_waits = {"3"}}));
}

TEST_CASE("nothing is killed or stalled once a process has been restored") {
  const std::vector<fault::operation> trace{
      {.type = kind::launch, .site = 1, .number = 1, .in_child = true, .step = "1. Work"},
      {.type = kind::other, .function = "cuCheckpointProcessRestore", .site = 2, .number = 1},
      {.type = kind::launch, .site = 3, .number = 2, .in_child = true, .step = "4. Finish"}};
  CHECK(planned(trace, "kill") == faults{"kill:launch:1:child"});
  CHECK(planned(trace, "stall") == faults{"stall:launch:1:child"});
  CHECK(planned(trace, "drop") == faults{"drop:launch:1:child", "drop:launch:2:child"});
}
