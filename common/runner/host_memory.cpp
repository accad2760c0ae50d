#include <runner/host_memory.hpp>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

namespace sample {
namespace {

// The rest of the first line that starts with `key`.
std::string value_in(const std::filesystem::path& file, const std::string& key) {
  std::ifstream lines{file};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) {
      return line.substr(key.size());
    }
  }
  return {};
}

std::optional<std::uint64_t> number_in(const std::filesystem::path& file, const std::string& key) {
  std::uint64_t number = 0;
  return std::istringstream{value_in(file, key)} >> number ? std::optional{number} : std::nullopt;
}

} // namespace

std::uint64_t available_host_memory(const std::filesystem::path& root) {
  const auto kib = number_in(root / "proc/meminfo", "MemAvailable:");
  std::uint64_t room = kib ? *kib * 1024 : std::numeric_limits<std::uint64_t>::max();

  // A limit on any enclosing group applies. Page cache is not counted as used: it gives way.
  std::filesystem::path group = root / "sys/fs/cgroup";
  for (const auto& part :
       "." / std::filesystem::path{value_in(root / "proc/self/cgroup", "0::/")}) {
    group /= part;
    if (const auto limit = number_in(group / "memory.max", "")) {
      const std::uint64_t used = number_in(group / "memory.stat", "anon ").value_or(0);
      room = std::min(room, *limit - std::min(*limit, used));
    }
  }
  return room;
}

} // namespace sample
