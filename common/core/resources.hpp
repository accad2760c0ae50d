// What the host allows this process. `root` holds proc/, sys/ and dev/.
#pragma once

#include <core/verdict.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace core {

/// The tightest limits of the enclosing cgroups, v1 or v2: a container's, or a Slurm job's.
struct cgroup_limits {
  std::optional<std::uint64_t> memory;
  std::optional<std::uint64_t> memory_left;
  std::optional<std::uint64_t> tasks;
  std::optional<std::uint64_t> cores; // rounded up
};

cgroup_limits read_cgroup_limits(const std::string& root = "");

/// The bytes that this process can fill before the kernel kills it.
std::uint64_t available_host_memory(const std::string& root = "");

struct shared_memory {
  std::uint64_t size{};
  std::uint64_t free{};
  bool writable{};
};

/// Of /dev/shm, if there is one.
std::optional<shared_memory> read_shared_memory(const std::string& root = "");

/// Why the driver cannot keep its files there; empty if it can.
std::string trouble_with(const shared_memory& shm);

/// With fewer, the driver may run out: it opens dozens of files for each GPU.
inline constexpr std::uint64_t enough_open_files = 256;

/// The driver reports a limit of the host as some error of its own. If `end` is such an error, and
/// this process has such a limit, the result names that instead.
verdict blame_resources(verdict end, const std::string& root = "");

} // namespace core
