// Finds what grows each time that some work is repeated.
#pragma once

#include <bench/case_child.hpp>

#include <malloc.h>
#include <sys/statvfs.h>

#include <fstream>
#include <thread>

namespace bench {

struct gauge {
  std::string what; // such as "bytes of heap"
  double least;     // the growth for each use that counts as a leak
  std::function<double()> read;
};

inline double entries_in(const char* folder) {
  return static_cast<double>(std::ranges::distance(std::filesystem::directory_iterator{folder}));
}

inline double heap_bytes() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return static_cast<double>(heap.uordblks) + static_cast<double>(heap.hblkhd);
}

inline std::vector<gauge> host_gauges() {
  const auto mappings = [] {
    std::ifstream maps{"/proc/self/maps"};
    return static_cast<double>(std::count(std::istreambuf_iterator<char>{maps}, {}, '\n'));
  };
  const auto shared_memory = [] {
    struct statvfs disk{};
    statvfs("/dev/shm", &disk);
    return static_cast<double>((disk.f_blocks - disk.f_bfree) * disk.f_frsize);
  };
  return {{"bytes of heap", 32, heap_bytes},
          {"descriptors", 0.5, [] { return entries_in("/proc/self/fd"); }},
          {"threads", 0.5, [] { return entries_in("/proc/self/task"); }},
          {"mappings", 0.5, mappings},
          {"bytes of /dev/shm", 1024, shared_memory}};
}

/// The spells in a row in which a gauge has grown. Over a few uses, a heap can do that by chance.
struct streak {
  int spells = 0;
  int uses = 0;
  double seconds = 0;

  [[nodiscard]] streak plus(int more, double took) const {
    return {spells + 1, uses + more, seconds + took};
  }
  [[nodiscard]] bool is_long() const { return spells >= 4 && (uses >= 64 || seconds >= 0.75); }
};

/// Throws a leak if a gauge grows in each of several spells of work in a row, and not while the
/// process rests. A cache that fills stops growing, and what another process takes goes on growing.
inline void watch_for_leaks(const std::vector<gauge>& gauges, double seconds,
                            const std::function<void()>& use) {
  const double spell_seconds = std::max(0.025, seconds / 8);
  constexpr int most_uses = 500; // in a spell, so that a real leak does not fill the machine
  const auto spell = [&] {
    const deadline end{spell_seconds};
    int uses = 0;
    for (; uses == 0 || (uses < most_uses && !end.passed()); ++uses) {
      use();
    }
    still_going();
    return uses;
  };

  const deadline end{seconds};
  spell(); // the first uses load code and fill caches
  std::vector<streak> rising(gauges.size());
  std::vector<double> before(gauges.size());
  // One that is rising when the time is up gets the spells that it needs.
  constexpr int most_late_spells = 64;
  for (int late = 0;
       late == 0 || (late < most_late_spells && std::ranges::any_of(rising, &streak::spells));
       late += end.passed() ? 1 : 0) {
    std::ranges::transform(gauges, before.begin(), [](const gauge& one) { return one.read(); });
    const deadline work{0};
    const int uses = spell();
    const double took = work.elapsed();
    for (std::size_t i = 0; i < gauges.size(); ++i) {
      const double now = gauges[i].read();
      const double growth = now - before[i];
      rising[i] = growth >= gauges[i].least * uses ? rising[i].plus(uses, took) : streak{};
      if (!rising[i].is_long()) {
        continue;
      }
      std::this_thread::sleep_for(std::chrono::duration<double>{took});
      // Nor is it a leak if the driver was only slow to give it back.
      if (std::abs(gauges[i].read() - now) < growth / 4) {
        throw leak{sample::format("{} {} each time", std::lround(growth / uses), gauges[i].what)};
      }
      rising[i] = {};
    }
  }
}

} // namespace bench
