// The loop of the endurance tests, over cases that really crash, stall and leak.
#include <support/command.hpp>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

namespace {

using nlohmann::json;
using test::contains;

json run(const std::string& cases, int exit_code, const std::string& sample = "any",
         std::vector<std::string> flags = {}) {
  // With no limit on core files, one would be left in the working folder.
  flags.insert(flags.begin(),
               {"/bin/sh", "-c", R"(ulimit -c `ulimit -Hc`; exec "$@")", "-", STAND_IN, "--json"});
  const test::outcome end = test::run({flags, {{"CASES", cases}, {"SAMPLE", sample}}});
  INFO(cases, ": ", end.out, end.err);
  CHECK(end.exit_code == exit_code);
  CHECK(!end.left_process);
  CHECK(end.left_files.empty());
  return json::parse(end.out);
}

// It throws for a bug that was not tried.
bool shows(const json& result, const std::string& bug) {
  return !result.at("known_bugs").at(bug).get<std::string>().empty();
}

} // namespace

TEST_CASE("cases share a child until one has a flaw") {
  CHECK(run("a=pid;b=skip;c=pid", 0)["behaviour"].size() == 1);
  CHECK(run("a=pid;b=wrong;c=pid", 1)["behaviour"].size() == 2);
}

TEST_CASE("each way to fail names its case, and the rest go on") {
  struct row {
    std::string manner;
    int exit_code;
    std::string code, says;
  };
  for (const row& one :
       {row{"wrong", 1, "broken_promise", "expected that 1 is 2"},
        row{"refused", 3, "cuda_error", "no"}, row{"no_memory", 3, "out_of_memory", "2"},
        row{"crash", 3, "crash", "it crashed with signal 11"},
        row{"overflow", 3, "crash", "it crashed with signal 11"},
        row{"abort", 3, "crash", "it crashed with signal 6"},
        row{"killed", 3, "crash", "the other process was killed by signal 9"},
        row{"exit", 3, "crash", "the other process exited with code 0"},
        row{"stall", 3, "timeout", "it made no progress for 2 s"}}) {
    const json result = run("first=pass;the one=" + one.manner + ";last=pass", one.exit_code);
    CHECK(result["code"] == one.code);
    CHECK(result["reason"].get<std::string>().starts_with("\"the one\": " + one.says));
    CHECK(result["checks"] == 2);
  }
  const json both = run("a=wrong;b=crash", 1);
  CHECK(contains(both["reason"], "\"a\": expected that 1 is 2; \"b\": it crashed"));
}

TEST_CASE("nothing more is run on a GPU that has faulted") {
  CHECK(run("a=pass;b=fault;c=pass", 3)["checks"] == 1);
}

TEST_CASE("a child that cannot start or end fails with its own reason") {
  CHECK(run("a=pass", 3, "no_room")["code"] == "out_of_memory");
  CHECK(run("a=crash_at_exit", 3)["code"] == "partner_failed");
}

TEST_CASE("a sample whose cases all skip is a skip") {
  CHECK(run("a=skip", 77)["code"] == "unsupported");
}

TEST_CASE("a known bug fails nothing, but only in its sample, its cases and its form") {
  const std::string body = "x, in the body of a conditional node";
  const std::string bug = "conditional_capture_crash";
  const json present = run(body + "=crash;y" + body + "=wrong;z=pass", 0, "error_recovery");
  CHECK(contains(present["known_bugs"][bug], "signal 11"));
  CHECK(run(body + "=pass", 0, "error_recovery")["known_bugs"] == json{{bug, ""}});
  CHECK(!run(body + "=skip;z=pass", 0, "error_recovery").contains("known_bugs"));
  CHECK(!run(body + "=pass;y" + body + "=wrong;z" + body + "=pass", 1, "error_recovery")
             .contains("known_bugs"));
  CHECK(run(body + "=crash", 3, "thread_churn")["code"] == "crash");
  CHECK(shows(run(body + "=crash;z=wrong", 1, "error_recovery"), bug));
}

TEST_CASE("a control that fails is no known bug, and a race's late crash is") {
  const std::string update = "cluster size, by updating the graph";
  CHECK(shows(run(update + "=stale;z=pass", 0, "driver_behaviour"), "stale_cluster_size"));
  CHECK(!run(update + "=wrong", 1, "driver_behaviour").contains("known_bugs"));
  CHECK(shows(run("imported pool=crash_at_exit;z=pass", 0, "thread_churn"), "pool_import_race"));
}

TEST_CASE("a known bug excuses only the flaws that it was seen to cause, and no fault on the GPU") {
  CHECK(shows(run("imported pool=refused;z=pass", 0, "thread_churn"), "pool_import_race"));
  CHECK(!run("imported pool=wrong", 1, "thread_churn").contains("known_bugs"));
  CHECK(!run("opened by its IPC handle=fault", 3, "thread_churn").contains("known_bugs"));
  CHECK(
      !run("pool that is destroyed while busy=refused", 3, "thread_churn").contains("known_bugs"));
  CHECK(!run("ends with work queued=refused", 3, "thread_churn").contains("known_bugs"));
}

TEST_CASE("--case chooses, and fails on whatever it finds") {
  const std::string cases = "ends with work queued=stall;other=heap;fine=pass";
  CHECK(run(cases, 0, "thread_churn", {"--case", "fin"})["checks"] > 0);
  CHECK(run(cases, 1, "thread_churn", {"--case", "ends"})["code"] == "known_driver_bug");
  CHECK(contains(run(cases, 1, "thread_churn", {"--case", "other"})["reason"], "bytes of heap"));
  CHECK(run("a link=pass;a link that fails=wrong", 0, "any", {"--case", "a link"})["checks"] > 0);
  CHECK(run(cases, 2, "thread_churn", {"--case", "none"})["code"] == "usage");
}

TEST_CASE("a long search is cut into passes, and a race gets more time") {
  CHECK(run("a=observe;b=pass", 0, "any", {"--seconds", "6"})["behaviour"] ==
        json{{"pass 0", "1.5"}, {"pass 1", "1.5"}});
  CHECK(run("imported pool=observe", 0, "thread_churn")["behaviour"] == json{{"pass 0", "5"}});
}

TEST_CASE("what grows with each use is a leak, and nothing else is") {
  const json leaks = run("a=flat;b=cache;c=others;d=heap;e=files;f=mappings;g=both", 0)["leaks"];
  CHECK(leaks["a"] == "");
  CHECK(leaks["b"] == "");
  CHECK(leaks["c"] == "");
  CHECK(std::stoi(leaks["d"].get<std::string>()) == doctest::Approx(1050).epsilon(0.05));
  CHECK(contains(leaks["d"], "bytes of heap"));
  CHECK(leaks["e"] == "1 descriptors each time");
  CHECK(leaks["f"] == "1 mappings each time");
  CHECK(leaks["g"] == "1 shared each time, and 1 own each time");
}
