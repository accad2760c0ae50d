#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace core {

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

struct metric {
  double value{};
  std::string unit{};
  better direction{};
  std::optional<double> noise{}; // the relative spread, if it was measured more than once
  std::optional<gpu_link> link{};
  std::optional<double> steady{};    // what a busy host moves least: mostly, the best repeat
  std::uint64_t trials{};            // how many repeats that was taken from
  bool within_gpu = false;           // the host has no part in it
  std::optional<double> yardstick{}; // the best rate of the plain way, in the same run
};

} // namespace core
