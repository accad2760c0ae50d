#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace sample {

inline double median(std::vector<double> values) {
  if (values.empty()) {
    throw std::invalid_argument{"there is no median of no values"};
  }
  std::ranges::sort(values);
  const std::size_t middle = values.size() / 2;
  return values.size() % 2 == 1 ? values[middle] : (values[middle - 1] + values[middle]) / 2;
}

/// How often median_seconds calls its argument, the warm-up included.
inline constexpr unsigned timing_calls = 6;

/// The median wall time of `work` after one warm-up. `work` must wait for the GPU before it
/// returns.
template <class Work>
double median_seconds(const Work& work) {
  using clock = std::chrono::steady_clock;
  work();
  std::vector<double> seconds;
  for (unsigned call = 1; call < timing_calls; ++call) {
    const auto start = clock::now();
    work();
    seconds.push_back(std::chrono::duration<double>{clock::now() - start}.count());
  }
  return median(seconds);
}

/// Decimal gigabytes per second.
inline double gb_per_second(std::size_t bytes, double seconds) {
  return static_cast<double>(bytes) / seconds / 1e9;
}

} // namespace sample
