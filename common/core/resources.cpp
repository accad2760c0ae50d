#include <core/resources.hpp>

#include <core/code.hpp>
#include <core/format.hpp>

#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <sstream>
#include <vector>

namespace core {
namespace {

// The number after `key`, on the first line that starts with it. "max" and -1 are no number.
std::optional<std::uint64_t> number_in(const std::string& file, const std::string& key = "",
                                       bool second = false) {
  std::ifstream lines{file};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) {
      std::istringstream rest{line.substr(key.size())};
      std::int64_t number = -1;
      const bool found = rest >> number && (!second || rest >> number) && number >= 0;
      return found ? std::optional{static_cast<std::uint64_t>(number)} : std::nullopt;
    }
  }
  return std::nullopt;
}

// This process's group and all above it. Version 2 has one tree, and version 1 a tree for each
// controller. A container sees its own group at the top, whatever its path is said to be.
std::vector<std::string> enclosing_groups(const std::string& root, const std::string& controller) {
  const std::string top = root + "/sys/fs/cgroup";
  std::vector<std::string> groups{top, top + '/' + controller};
  std::ifstream lines{root + "/proc/self/cgroup"};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields{line};
    std::string names;
    std::getline(fields.ignore(16, ':'), names, ':');
    if (names.empty() || (',' + names + ',').find(',' + controller + ',') != std::string::npos) {
      std::string group = groups[names.empty() ? 0 : 1];
      for (std::string part; std::getline(fields, part, '/');) {
        groups.push_back(group.append("/").append(part));
      }
    }
  }
  return groups;
}

void tighten(std::optional<std::uint64_t>& limit, std::optional<std::uint64_t> other) {
  if (other) {
    limit = std::min(limit.value_or(*other), *other);
  }
}

std::uint64_t soft_limit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

} // namespace

cgroup_limits read_cgroup_limits(const std::string& root) {
  cgroup_limits limits;
  constexpr std::uint64_t no_limit = 1ULL << 60U; // version 1 says so with a huge number
  for (const std::string& group : enclosing_groups(root, "memory")) {
    // Page cache is not counted as used: it gives way.
    for (const auto& [file, key] :
         {std::pair{"/memory.max", "anon "}, {"/memory.limit_in_bytes", "total_rss "}}) {
      if (const auto limit = number_in(group + file); limit && *limit < no_limit) {
        const std::uint64_t used = number_in(group + "/memory.stat", key).value_or(0);
        tighten(limits.memory, limit);
        tighten(limits.memory_left, *limit - std::min(*limit, used));
      }
    }
  }
  for (const std::string& group : enclosing_groups(root, "pids")) {
    tighten(limits.tasks, number_in(group + "/pids.max"));
  }
  for (const std::string& group : enclosing_groups(root, "cpu")) {
    for (const auto& [quota, period] :
         {std::pair{number_in(group + "/cpu.max"), number_in(group + "/cpu.max", "", true)},
          {number_in(group + "/cpu.cfs_quota_us"), number_in(group + "/cpu.cfs_period_us")}}) {
      if (quota && period && *period > 0) {
        tighten(limits.cores, (*quota + *period - 1) / *period);
      }
    }
  }
  return limits;
}

std::uint64_t available_host_memory(const std::string& root) {
  std::optional<std::uint64_t> room = read_cgroup_limits(root).memory_left;
  if (const auto kib = number_in(root + "/proc/meminfo", "MemAvailable:")) {
    tighten(room, *kib * 1024);
  }
  return room.value_or(std::numeric_limits<std::uint64_t>::max());
}

std::optional<shared_memory> read_shared_memory(const std::string& root) {
  const std::string path = root + "/dev/shm";
  struct statvfs room{};
  if (statvfs(path.c_str(), &room) != 0) {
    return std::nullopt;
  }
  const bool no_inodes = room.f_files > 0 && room.f_favail == 0;
  return shared_memory{room.f_blocks * room.f_frsize, no_inodes ? 0 : room.f_bavail * room.f_frsize,
                       access(path.c_str(), W_OK) == 0};
}

std::string trouble_with(const shared_memory& shm) {
  if (!shm.writable) {
    return "/dev/shm cannot be written";
  }
  // One that was mounted without a limit has a size of 0.
  return shm.size > 0 && shm.free < (1U << 20U) ? "/dev/shm is full" : "";
}

verdict blame_resources(verdict end, const std::string& root) {
  const auto among = [&](std::initializer_list<code> codes) {
    return std::ranges::any_of(codes, [&](code one) { return one == end.code; });
  };
  const auto instead = [&](code which, const std::string& evidence) {
    verdict named = verdict_of(which, core::format("{}, and: {}", evidence, end.reason));
    named.step = end.step;
    return named;
  };
  const bool refused = among({"os_refused", "os_error"});
  if (const std::uint64_t files = soft_limit(RLIMIT_NOFILE);
      files < enough_open_files &&
      (refused || among({"device_busy", "cuda_error", "unknown_error", "out_of_memory",
                         "init_failed", "egl_error"}))) {
    return instead("out_of_files", core::format("ulimit -n allows only {} open files", files));
  }
  if (const std::uint64_t bytes = soft_limit(RLIMIT_AS);
      bytes != RLIM_INFINITY && among({"out_of_memory"})) {
    return instead("out_of_memory:addresses",
                   core::format("ulimit -v allows only {} MiB of addresses", bytes >> 20U));
  }
  // The first is what a full one gives, and the second a read-only one.
  const bool invalid =
      among({"cuda_error"}) && (end.reason.find("invalid argument") != std::string::npos ||
                                end.reason.find("mapping of buffer object") != std::string::npos);
  if (const auto shm = read_shared_memory(root); shm && (refused || invalid)) {
    if (const std::string trouble = trouble_with(*shm); !trouble.empty()) {
      return instead("shm_unusable", trouble);
    }
  }
  return end;
}

} // namespace core
