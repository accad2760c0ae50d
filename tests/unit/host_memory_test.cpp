#include <runner/host_memory.hpp>

#include <support/command.hpp>

#include <doctest/doctest.h>

#include <limits>

TEST_CASE("the tightest of the machine's memory and the enclosing cgroups applies") {
  const test::scratch_folder root;
  const auto available = [&] { return sample::available_host_memory(root.path()); };
  CHECK(available() == std::numeric_limits<std::uint64_t>::max());

  root.write("proc/meminfo", "MemTotal:  900 kB\nMemAvailable:    500 kB\n");
  CHECK(available() == 512'000);

  root.write("sys/fs/cgroup/memory.max", "400000\n");
  CHECK(available() == 400'000);

  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "300000\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 250000\nanon_thp 7\n");
  CHECK(available() == 299'000);

  root.write("sys/fs/cgroup/job/memory.stat", "anon 300001\n");
  CHECK(available() == 0);
}
