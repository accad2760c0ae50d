// A core runs far slower while its other hardware thread is busy, perhaps with another guest's
// work, and the scheduler may leave a thread there for seconds. Trials on many cores find a free
// one.
#pragma once

#include <sched.h>

namespace bench {

/// Moves the calling thread from CPU to CPU, among those that it may use, and frees it at the end
/// of the scope. A thread or a process that it starts meanwhile would be held to one CPU. If the
/// system refuses, the thread just stays where it is.
class core_tour {
public:
  core_tour() { sched_getaffinity(0, sizeof allowed_, &allowed_); }
  core_tour(const core_tour&) = delete;
  ~core_tour() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

  void move_on() {
    cpu_set_t next{};
    while (CPU_COUNT(&allowed_) > 0 && CPU_COUNT(&next) == 0) {
      cpu_ = (cpu_ + 1) % CPU_SETSIZE;
      if (CPU_ISSET(cpu_, &allowed_)) {
        CPU_SET(cpu_, &next);
      }
    }
    sched_setaffinity(0, sizeof next, &next);
  }

  /// Call it before each short trial. It moves after every few, as the first finds cold caches.
  void before_trial() {
    if (trials_++ % trials_per_stop == 0) {
      move_on();
    }
  }

  static constexpr unsigned trials_per_stop = 5;

private:
  cpu_set_t allowed_{};
  int cpu_ = -1;
  unsigned trials_ = 0;
};

} // namespace bench
