// A core runs far slower while its other hardware thread is busy, perhaps with another guest's
// work, and the scheduler may leave a thread there for seconds. Trials on many cores find a free
// one.
#pragma once

#include <sample/timing.hpp>

#include <sched.h>

#include <chrono>
#include <vector>

namespace sample {

/// Moves the calling thread from CPU to CPU, among those that it may use, and frees it at the end
/// of the scope. A thread or a process that it starts meanwhile would be held to one CPU.
class core_tour {
public:
  core_tour();
  core_tour(const core_tour&) = delete;
  core_tour& operator=(const core_tour&) = delete;
  ~core_tour();

  /// Moves to the next CPU now.
  void move_on();

  /// Call it before each short trial. It moves after every few, as the first finds cold caches.
  void before_trial();

  static constexpr unsigned trials_per_stop = 5;

private:
  cpu_set_t allowed_{};
  int cpu_ = -1;
  unsigned trials_ = 0;
};

/// time_calls, with each repeat on another core: for milliseconds of work that one core limits.
template <class Work>
std::vector<double> time_calls_on_tour(const Work& work) {
  using clock = std::chrono::steady_clock;
  work();
  std::vector<double> seconds;
  for (core_tour tour; seconds.size() + 1 < timing_calls; tour.move_on()) {
    const auto start = clock::now();
    work();
    seconds.push_back(std::chrono::duration<double>{clock::now() - start}.count());
  }
  return seconds;
}

} // namespace sample
