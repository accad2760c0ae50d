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

struct timed_bytes {
  std::size_t bytes{}; // in each repeat
  std::vector<double> seconds{};
};

/// context::rate of `repeats`. Its steady figure is the best of those and of many short `trials`,
/// some of which will fall between the bursts of a busy host.
void rate_with_trials(const context& run, const std::string& name, const timed_bytes& repeats,
                      const timed_bytes& trials);

/// context::rate, where the host can be the limit and trials cannot be short. If the plain way of
/// moving those bytes is slower in a later run, shakedown allows this one as much.
void rate_beside(const context& run, const std::string& name, const timed_bytes& repeats,
                 const std::vector<double>& plain_seconds);

/// context::speedup, for work that cannot beat `fastest`: at 1 it is as fast.
void fraction(const context& run, const std::string& name, const std::vector<double>& fastest,
              const std::vector<double>& seconds);

/// context::rate, for bytes that never leave the GPU. No load on the host can slow those, so
/// shakedown allows them less.
void gpu_rate(const context& run, const std::string& name, std::size_t bytes,
              const std::vector<double>& seconds);

/// context::latency in milliseconds, for what takes long enough to be at the mercy of the host.
void duration(const context& run, const std::string& name, const std::vector<double>& seconds);

/// The median of the rates that the GPU kept up by itself.
void sustained_rate(const context& run, const std::string& name, const std::string& unit,
                    const std::vector<double>& rates);

/// Adds a reading, at this moment, to one curve of the result's timeline.
void plot(const context& run, const std::string& name, const std::string& unit, double value);

} // namespace sample
