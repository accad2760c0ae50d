#include "run/recorder.hpp"
#include "run/schedule.hpp"

#include <doctest/doctest.h>

#include <map>

using namespace shakedown;

namespace {

// On a clock of its own, on which each sample takes what it says.
double seconds_for(const std::vector<sample_entry>& samples, const job_limits& limits) {
  std::vector<trial> round;
  for (const sample_entry& sample : samples) {
    for (int ordinal = 0; ordinal < (sample.every_gpu ? 1 : 8); ++ordinal) {
      round.push_back({.sample = &sample, .ordinal = sample.every_gpu ? every_gpu : ordinal});
    }
  }
  schedule plan{round, limits};
  std::multimap<double, std::size_t> ends;
  double time = 0;
  while (!plan.finished()) {
    while (const auto index = plan.next()) {
      ends.emplace(time + round[*index].sample->seconds.value_or(0), *index);
    }
    time = ends.begin()->first;
    plan.ended(ends.extract(ends.begin()).mapped());
  }
  return time;
}

} // namespace

TEST_CASE("the quick samples take at most 8 s on 8 GPUs, at their measured times") {
  const std::map<std::string, double> times{
      {"vector_add", 0.4},     {"device_query", 0.35},       {"ipc_memory", 0.59},
      {"graph_capture", 0.44}, {"pool_reuse", 0.46},         {"async_pipeline", 0.67},
      {"peer_copy", 0.35},     {"peer_kernel_access", 0.35}, {"ptx_jit", 0.9}};
  std::vector<sample_entry> quick = read_catalog(SAMPLES_FOLDER, {}).samples;
  std::erase_if(quick, [](const sample_entry& one) { return !one.quick; });
  for (sample_entry& one : quick) {
    one.seconds = times.at(one.name);
  }
  run_record node;
  for (int ordinal = 0; ordinal < 8; ++ordinal) {
    node.gpus[ordinal] = {};
  }
  CHECK(seconds_for(quick, choose_job_limits(node, {0, 1, 2, 3, 4, 5, 6, 7}, 32, "")) < 8);
  CHECK(seconds_for(quick, {}) > 23);
}

TEST_CASE("a long sample starts early, wherever it stands") {
  std::vector<sample_entry> samples(10);
  for (sample_entry& one : samples) {
    one.side_by_side = true;
    one.seconds = &one == &samples.back() ? 9 : 1;
  }
  job_limits two_each{64};
  for (int ordinal = 0; ordinal < 8; ++ordinal) {
    two_each.on_gpu[ordinal] = 2;
  }
  CHECK(seconds_for(samples, two_each) <= 10);
}

TEST_CASE("copies that take turns run in waves of eight") {
  const sample_entry timed = [] {
    sample_entry one;
    one.alone = one.side_by_side = true;
    return one;
  }();
  std::vector<trial> round(9, {.sample = &timed});
  for (int ordinal = 0; trial& one : round) {
    one.ordinal = ordinal++;
  }
  schedule plan{round, {64}};
  for (std::size_t index = 0; index < 8; ++index) {
    CHECK(plan.next() == index);
  }
  for (std::size_t index = 0; index < 8; ++index) {
    CHECK(!plan.next());
    plan.ended(index);
  }
  CHECK(plan.next() == 8);
}

TEST_CASE("a soak of any length is summed up from all of its rounds") {
  run_record run;
  recorder record{run};
  for (int round = 0; round < 100'000; ++round) {
    record.add({.sample = "one",
                .status = core::status::pass,
                .metrics = {{"rate", {1.0 * round, "GB/s"}}}});
  }
  record.finish();
  CHECK(run.results.size() == 25);
  const outcome all = outcomes_of(run).begin()->second;
  CHECK(all.rounds.at(grade::pass) == 100'000);
  CHECK(all.metrics.at("rate").value > 45'000);
  CHECK(all.metrics.at("rate").value < 55'000);
}
