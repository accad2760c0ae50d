#include <core/resources.hpp>

#include <support/command.hpp>

#include <doctest/doctest.h>

#include <limits>

TEST_CASE("the tightest of the machine's memory and the enclosing cgroups applies") {
  const test::scratch_folder root;
  const auto available = [&] { return core::available_host_memory(root.path()); };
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

TEST_CASE("version 1 has a tree for each controller") {
  const test::scratch_folder root;
  root.write("proc/self/cgroup", "7:cpu,cpuacct:/job\n5:memory:/job/step\n4:pids:/job\n");
  root.write("sys/fs/cgroup/memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/pids/job/pids.max", "max\n");
  core::cgroup_limits limits = core::read_cgroup_limits(root.path());
  CHECK(!(limits.memory || limits.cores || limits.tasks));

  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
  root.write("sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 1000\n");
  root.write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "250000\n");
  root.write("sys/fs/cgroup/pids/job/pids.max", "64\n");
  limits = core::read_cgroup_limits(root.path());
  CHECK(limits.memory == 5000);
  CHECK(limits.memory_left == 4000);
  CHECK(limits.cores == 3);
  CHECK(limits.tasks == 64);
}

TEST_CASE("when /dev/shm cannot be used") {
  CHECK(core::trouble_with({64U << 20U, 60U << 20U, true}).empty());
  CHECK(core::trouble_with({0, 0, true}).empty()); // it has no limit
  CHECK(core::trouble_with({64U << 20U, 0, true}) == "/dev/shm is full");
  CHECK(core::trouble_with({64U << 20U, 60U << 20U, false}) == "/dev/shm cannot be written");
}
