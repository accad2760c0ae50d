#include <runner/numa.hpp>

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace runner {
namespace {

// The file holds a list such as "0-15,32-47,60", of CPUs or of nodes.
std::vector<unsigned> numbers_in(const std::filesystem::path& file) {
  std::ifstream list{file};
  std::vector<unsigned> numbers;
  for (std::string item; std::getline(list, item, ',');) {
    std::istringstream range{item};
    unsigned first = 0;
    if (range >> first) {
      unsigned last = first;
      if (range.get() == '-') {
        range >> last;
      }
      for (unsigned number = first; number <= last && number < CPU_SETSIZE; ++number) {
        numbers.push_back(number);
      }
    }
  }
  return numbers;
}

std::filesystem::path folder_of(const std::filesystem::path& nodes, long node) {
  return nodes / ("node" + std::to_string(node));
}

// A socket may have CPUs and no memory. The driver also refuses a node that has no CPU.
unsigned nearest_with_memory(unsigned node, const std::filesystem::path& nodes) {
  const std::vector<unsigned> with_memory = numbers_in(nodes / "has_memory");
  const std::vector<unsigned> with_cpus = numbers_in(nodes / "has_cpu");
  std::ifstream distances{folder_of(nodes, node) / "distance"}; // to each node that is online
  unsigned nearest = node;
  unsigned least = std::numeric_limits<unsigned>::max();
  for (const unsigned other : numbers_in(nodes / "online")) {
    unsigned distance = 0;
    if (distances >> distance && distance < least && std::ranges::count(with_memory, other) > 0 &&
        std::ranges::count(with_cpus, other) > 0) {
      nearest = other;
      least = distance;
    }
  }
  return nearest;
}

} // namespace

int run_on_numa_node(int node, const std::filesystem::path& nodes) {
  cpu_set_t near{};
  for (const unsigned cpu : numbers_in(folder_of(nodes, node) / "cpulist")) {
    CPU_SET(cpu, &near);
  }
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    CPU_AND(&near, &near, &allowed);
    sched_setaffinity(0, sizeof near, &near); // it refuses an empty set, and then changes nothing
  }
  unsigned current = 0;
  // The C library has getcpu() only from 2.29 on, and the packages run on 2.28.
  syscall(SYS_getcpu, nullptr, &current, nullptr);
  return static_cast<int>(nearest_with_memory(current, nodes));
}

} // namespace runner
