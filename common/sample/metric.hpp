#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sample {

class context;

enum class better : std::uint8_t { higher, lower };

/// The path between two GPUs that a metric was measured on. With it, shakedown draws a matrix, and
/// follows the GPUs when their ordinals change.
struct gpu_link {
  std::string kind{}; // the same for every pair, such as "pool"
  int from{};
  int to{};
  bool both_ways = false; // the rate is the sum of both directions, so the order means nothing

  auto operator<=>(const gpu_link&) const = default;
};

/// context::rate, for a link.
void link_rate(const context& run, const std::string& name, const gpu_link& link, std::size_t bytes,
               const std::vector<double>& seconds);

} // namespace sample
