#include "stand_in.hpp"

using test::contains;

TEST_CASE("a pass is exactly the documented object") {
  CHECK(expect_end("", 0, "", {"--seed", "5", "--device", "2"}) == nlohmann::json::parse(R"({
    "schema": 1, "sample": "stand_in", "status": "pass", "reason": "", "checks": 2, "seed": 5,
    "device": {"ordinal": 2, "name": "Odd \"GPU\" \u001b[31m\ufffd", "uuid": "GPU-0"},
    "metrics": {"rate": {"value": 2.5, "unit": "GB/s", "better": "higher", "kind": "derived"}}})"));
}

TEST_CASE("text output ends with the verdict, and passes on no control characters") {
  const auto end = run_script("");
  CHECK(end.out.ends_with("rate: 2.50 GB/s\nPASS stand_in: 2 checks, seed 1\n"));
  CHECK(!contains(end.out, "\x1b"));
  CHECK(end.err.empty());
}

TEST_CASE("a profiler sees each step as a range, which ends before the next begins") {
  const auto end = test::run({{STAND_IN}, {{"SCRIPT", ""}, {"NVTX_INJECTION64_PATH", PROFILER}}});
  CHECK(end.exit_code == 0);
  CHECK(end.err.starts_with("start 1 Start the driver\nend 1\nstart 2 "));
  CHECK(end.err.ends_with("start 3 Work\nend 3\n"));
}

TEST_CASE("wrong data is a mismatch, with its place and without any speed") {
  const auto result = expect_end("wrong_data", 1, "2 of 100 elements");
  CHECK(result["status"] == "mismatch");
  CHECK(result["step"] == "Work");
  CHECK(result["mismatch"]["index"] == 7);
  CHECK(result["mismatch"]["actual"] == "0x00000000");
  CHECK(result["mismatch"]["count"] == 2);
  CHECK(result["metrics"].empty());
  CHECK(!contains(run_script("wrong_data").out, "GB/s"));
}

TEST_CASE("so are a damaged guard and a broken promise") {
  expect_end("overrun", 1, "the guard after the words");
  expect_end("broken_promise", 1, "the answer is 42 (it is 41)");
}

TEST_CASE("what a library prints does not spoil the result") {
  CHECK(expect_end("library_fails", 3, "cuStandIn: no")["behaviour"]["cuStandIn version"] == "1.2");
}

TEST_CASE("a run that compared nothing cannot pass") {
  CHECK(expect_end("no_checks", 3, "checked nothing")["status"] == "error");
  expect_end("empty_comparison", 3, "compare 0 of");
}

TEST_CASE("a missing capability is a skip, but only before the work") {
  CHECK(expect_end("unsupported", 77, "needs a flux capacitor; found a toaster",
                   {"--require-gpu"})["status"] == "skip");
  expect_end("late_skip", 3, "after the work began");
}

TEST_CASE("so is a kernel that may not even be loaded") {
  expect_end("no_device_launches", 77, "811", {"--require-gpu"});
}

TEST_CASE("a metric from an impossible time is left out") {
  CHECK(expect_end("impossible_times", 0, "")["metrics"].size() == 1);
}

TEST_CASE("the watchdog names the stalled step") {
  const auto result = expect_end("hang", 3, "timed out after 1 s", {"--timeout", "1"});
  CHECK(result["step"] == "Work");
  CHECK(result["code"] == "timeout");
}

TEST_CASE("a destructor that throws is an error, not a crash") {
  CHECK(expect_end("terminate", 3, "")["step"] == "Work");
}

TEST_CASE("a size is rounded up to whole elements, and refused if it cannot fit") {
  CHECK(contains(run_script("", {"--size", "1"}).out, "(1 element)"));
  CHECK(contains(run_script("", {"--size", "4099"}).out, "(1025 elements)"));
  CHECK(expect_end("", 2, "--size", {"--size", "1000000TB"})["code"] == "usage");
}

TEST_CASE("each seed and each round has data of its own") {
  const auto first_word = [](const std::string& out, std::size_t from = 0) {
    return std::stoul(out.substr(out.find("first word", from) + 10));
  };
  const std::string twice = run_script("", {"--repeat", "2"}).out;
  CHECK(contains(twice, "4 checks"));
  CHECK(first_word(twice) == first_word(run_script("").out));
  CHECK(first_word(twice) != first_word(twice, twice.find("Round 2")));
  CHECK(first_word(twice) != first_word(run_script("", {"--seed", "2"}).out));
}

TEST_CASE("a verdict that cannot be written is not a pass") {
  CHECK(test::run({{"/bin/sh", "-c", R"(exec "$0" --json >/dev/full)", STAND_IN}}).exit_code == 3);
}

TEST_CASE("a metric made of repeats carries their noise, and the best of them") {
  const auto metrics = expect_end("timed", 0, "")["metrics"];
  CHECK(metrics["latency"] == nlohmann::json::parse(R"({"value": 1000, "unit": "us",
    "better": "lower", "kind": "host_time", "noise": 0, "steady": 1000, "trials": 3})"));
  CHECK(metrics["across"]["link"] ==
        nlohmann::json{{"kind", "pool"}, {"from", 1}, {"to", 0}, {"both_ways", false}});
  CHECK(metrics["speedup"] == nlohmann::json::parse(R"({"value": 2, "unit": "x",
    "better": "higher", "kind": "derived", "noise": 0.25, "steady": 1.5, "trials": 3})"));
  CHECK(metrics["copy"]["value"] == 2);
  CHECK(metrics["copy"]["noise"] == 0.25);
  CHECK(metrics["copy"]["steady"].get<double>() == doctest::Approx(8.0 / 3));
  CHECK(metrics["start"] == nlohmann::json::parse(R"({"value": 2000, "unit": "ms",
    "better": "lower", "kind": "host_time", "noise": 1, "steady": 1000, "trials": 3})"));
}

TEST_CASE("short trials move only the steady figure") {
  const auto result = expect_end("timed", 0, "");
  CHECK(result["metrics"]["tried"] == nlohmann::json::parse(R"({"value": 2, "unit": "GB/s",
    "better": "higher", "kind": "link_rate", "noise": 0, "steady": 4, "trials": 5})"));
  CHECK(result["metrics"]["local"]["kind"] == "gpu_rate");
  CHECK(result["timeline"]["hot"]["values"] == nlohmann::json{5});
}

TEST_CASE("a fraction's steady figure comes from the best repeats") {
  const auto metrics = expect_end("timed", 0, "", {"--repeat", "3"})["metrics"];
  CHECK(metrics["beside"]["value"] == 8);
  CHECK(metrics["beside"]["kind"] == "host_rate");
  CHECK(metrics["share"]["value"] == 0.5);
  CHECK(metrics["share"]["steady"] == 0.25);
}

TEST_CASE("a sustained rate is not its best, and under MIG it depends on the neighbours") {
  const auto hot = [](const char* mig) {
    const test::outcome end = test::run(
        {{STAND_IN, "--json"},
         {{"SCRIPT", "hot"}, {"LD_LIBRARY_PATH", FAKE_DRIVER_FOLDER}, {"FAKE_MIG", mig}}});
    return nlohmann::json::parse(end.out).at("metrics").at("hot");
  };
  const auto whole_gpu = hot("0");
  CHECK(whole_gpu.at("steady") == 5);
  CHECK(whole_gpu.at("kind") == "sustained_rate");
  CHECK(hot("1").at("kind") == "shared_rate");
}

TEST_CASE("a default size shrinks until it fits, and stays so in later rounds") {
  const auto end = run_script("huge_default", {"--repeat", "2"});
  REQUIRE(end.exit_code == 0);
  const std::string size = std::to_string(std::stoull(end.out.substr(end.out.find("size is") + 8)));
  CHECK(std::stoull(size) < 1ULL << 50U);
  CHECK(contains(end.out.substr(end.out.find("Round 2")), size + " fit"));
  CHECK(expect_end("nothing_fits", 3, "MiB of host memory")["code"] == "out_of_memory");
}
