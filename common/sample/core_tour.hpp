// A core runs far slower while its other hardware thread is busy, perhaps with another guest's
// work, and the scheduler may leave a thread there for seconds. Trials on many cores find a free
// one.
#pragma once

#include <sched.h>

namespace sample {

/// Moves the calling thread from CPU to CPU, among those that it may use, and frees it at the end
/// of the scope. A thread or a process that it starts meanwhile would be held to one CPU.
class core_tour {
public:
  core_tour();
  core_tour(const core_tour&) = delete;
  core_tour& operator=(const core_tour&) = delete;
  ~core_tour();

  /// Call it before each trial. It moves after every few, since the first finds the caches cold.
  void before_trial();

  static constexpr unsigned trials_per_stop = 5;

private:
  cpu_set_t allowed_{};
  int cpu_ = -1;
  unsigned trials_ = 0;
};

} // namespace sample
