#include <sample/numa.hpp>

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <string>

namespace sample {
namespace {

// The file holds a list such as "0-15,32-47,60".
cpu_set_t cpus_in(const std::filesystem::path& file) {
  cpu_set_t cpus{};
  std::ifstream list{file};
  for (std::string item; std::getline(list, item, ',');) {
    std::istringstream range{item};
    unsigned first = 0;
    if (range >> first) {
      unsigned last = first;
      if (range.get() == '-') {
        range >> last;
      }
      for (unsigned cpu = first; cpu <= last && cpu < CPU_SETSIZE; ++cpu) {
        CPU_SET(cpu, &cpus);
      }
    }
  }
  return cpus;
}

} // namespace

int run_on_numa_node(int node, const std::filesystem::path& nodes) {
  cpu_set_t near = cpus_in(nodes / ("node" + std::to_string(node)) / "cpulist");
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    CPU_AND(&near, &near, &allowed);
    sched_setaffinity(0, sizeof near, &near); // it refuses an empty set, and then changes nothing
  }
  unsigned current = 0;
  // The C library has getcpu() only from 2.29 on, and the packages run on 2.28.
  return syscall(SYS_getcpu, nullptr, &current, nullptr) == 0 ? static_cast<int>(current) : 0;
}

} // namespace sample
