#include <bench/host_timer.hpp>
#include <runner/numa.hpp>

#include <support/command.hpp>

#include <doctest/doctest.h>

#include <sched.h>

#include <future>
#include <string>
#include <vector>

namespace {

std::vector<unsigned> allowed_cpus() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<unsigned> cpus;
  for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) {
      cpus.push_back(cpu);
    }
  }
  return cpus;
}

// In a thread of its own, so that the other tests keep their CPUs.
std::vector<unsigned> cpus_after(int node, const std::string& cpus_of_node_1) {
  const test::scratch_folder nodes;
  nodes.write("node1/cpulist", cpus_of_node_1 + "\n");
  return std::async(std::launch::async,
                    [&] {
                      CHECK(runner::run_on_numa_node(node, nodes.path()) >= 0);
                      return std::async(std::launch::async, allowed_cpus).get();
                    })
      .get();
}

} // namespace

TEST_CASE("a thread and its children stay on the CPUs of the node") {
  const unsigned last = allowed_cpus().back();
  CHECK(cpus_after(1, "5000," + std::to_string(last)) == std::vector{last});
  CHECK(cpus_after(1, std::to_string(last) + "-4000000000") == std::vector{last});
  CHECK(cpus_after(1, "0-" + std::to_string(last)) == allowed_cpus());
}

TEST_CASE("a node that has no memory gives way to the nearest that has memory and CPUs") {
  const test::scratch_folder nodes;
  const int here = runner::run_on_numa_node(-1, nodes.path());
  const auto with_memory_on = [&](const std::string& list) {
    nodes.write("has_memory", list + "\n");
    return runner::run_on_numa_node(-1, nodes.path());
  };
  // The thread may move between nodes, so each of the first 64 is given the same neighbours.
  nodes.write("online", "100,102-104\n");
  nodes.write("has_cpu", "100,102-103\n");
  for (int node = 0; node < 64; ++node) {
    nodes.write("node" + std::to_string(node) + "/distance", "10 32 12 11\n");
  }
  CHECK(here < 64);
  CHECK(with_memory_on("100,102-104") == 100);
  CHECK(with_memory_on("102-104") == 103);
  CHECK(with_memory_on("102,104") == 102);
}

TEST_CASE("a tour stops on each allowed CPU in turn, twice round, and then frees the thread") {
  const std::vector<unsigned> all = allowed_cpus();
  {
    bench::core_tour tour;
    constexpr unsigned each = bench::core_tour::trials_per_stop;
    for (std::size_t trial = 0; trial < 2 * all.size() * each; ++trial) {
      tour.before_trial();
      CHECK(allowed_cpus() == std::vector{all[trial / each % all.size()]});
    }
  }
  CHECK(allowed_cpus() == all);
}

TEST_CASE("timed repeats start where the thread is, and then each has the next CPU") {
  const std::vector<unsigned> all = allowed_cpus();
  std::vector<std::vector<unsigned>> seen;
  const auto seconds = bench::host_timer{}.repeat_on_tour([&] { seen.push_back(allowed_cpus()); });
  CHECK(seconds.size() == bench::laps - 1);
  REQUIRE(seen.size() == bench::laps);
  for (std::size_t call = 0; call < seen.size(); ++call) {
    CHECK(seen[call] == (call < 2 ? all : std::vector{all[(call - 2) % all.size()]}));
  }
  CHECK(allowed_cpus() == all);
}

TEST_CASE("an unknown node, or one that may not be used, changes nothing") {
  CHECK(cpus_after(-1, "0") == allowed_cpus());
  CHECK(cpus_after(1, "5000-5001") == allowed_cpus());
  CHECK(cpus_after(1, "") == allowed_cpus());
}
