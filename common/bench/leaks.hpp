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
  int streaks = 1; // that it takes. More, if something else can move it, or frees it late.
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
          {"bytes of /dev/shm", 1024, shared_memory, 3}};
}

/// Follows one gauge from spell to spell.
class suspicion {
public:
  explicit suspicion(const gauge& of) : gauge_{&of} {}

  [[nodiscard]] bool is_rising() const { return streak_.spells > 0; }
  void begin_spell() { before_ = gauge_->read(); }

  /// True once it has been seen to leak often enough.
  bool end_spell(int uses, double seconds) {
    const double now = gauge_->read();
    const double growth = now - before_;
    if (growth < gauge_->least * uses) {
      streak_ = {};
      confirmed_ = 0;
      return false;
    }
    streak_ = {streak_.spells + 1, streak_.uses + uses, streak_.seconds + seconds};
    // Over a few uses, a heap can grow by chance.
    if (streak_.spells < 4 || (streak_.uses < 64 && streak_.seconds < 0.75)) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::duration<double>{seconds});
    // Nor is it a leak if the driver was only slow to give it back.
    confirmed_ = std::abs(gauge_->read() - now) < growth / 4 ? confirmed_ + 1 : 0;
    each_time_ = std::lround(growth / uses);
    streak_ = {confirmed_ > 0 ? 1 : 0, 0, 0};
    return confirmed_ == gauge_->streaks;
  }

  /// Empty unless it has been seen to leak at least once.
  [[nodiscard]] std::string evidence() const {
    return confirmed_ > 0 ? sample::format("{} {} each time", each_time_, gauge_->what) : "";
  }

private:
  const gauge* gauge_;
  double before_ = 0;
  struct {
    int spells, uses;
    double seconds;
  } streak_{};
  int confirmed_ = 0;
  long each_time_ = 0;
};

/// A leak of one thing often comes with one of another, and the larger may be the later to be sure.
inline leak leak_of(const std::vector<suspicion>& all) {
  std::string text;
  for (const suspicion& one : all) {
    text += (text.empty() || one.evidence().empty() ? "" : ", and ") + one.evidence();
  }
  return leak{text};
}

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
  std::vector<suspicion> all(gauges.begin(), gauges.end());
  // One that is rising when the time is up gets the spells that it needs.
  constexpr int most_late_spells = 64;
  for (int late = 0;
       late == 0 || (late < most_late_spells && std::ranges::any_of(all, &suspicion::is_rising));
       late += end.passed() ? 1 : 0) {
    std::ranges::for_each(all, &suspicion::begin_spell);
    const deadline work{0};
    const int uses = spell();
    const double took = work.elapsed();
    if (std::ranges::any_of(all, [&](suspicion& one) { return one.end_spell(uses, took); })) {
      throw leak_of(all);
    }
  }
}

} // namespace bench
