// How much worse a metric may be before it counts.
#pragma once

#include "model/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

namespace shakedown {

struct allowance {
  std::string_view unit;
  double floor;   // what healthy runs differ by, however steady the repeats within each were
  double ceiling; // no noise excuses more
};

// A bandwidth that is 20% lower must always count, so samples give what the host's cores limit as a
// time. Those, and ratios of them, move with its scheduler.
inline constexpr std::array allowances{
    allowance{"GB/s", 0.15, 0.18}, allowance{"TFLOP/s", 0.12, 0.15},
    allowance{"ms", 1.00, 2.00},   allowance{"us", 1.00, 2.00},
    allowance{"x", 0.55, 0.70},    allowance{"fraction", 0.55, 0.70},
};
inline constexpr allowance other_units{"", 0.25, 0.50};
inline constexpr double noise_weight = 2;

// For the steady figures of one GPU, before and after. Two GPUs of a model differ by more than
// this, and so do two hosts.
inline constexpr std::array within_gpu_allowances{allowance{"GB/s", 0.03, 0.03},
                                                  allowance{"TFLOP/s", 0.06, 0.06}};
inline constexpr std::array many_trials_allowances{allowance{"GB/s", 0.06, 0.06},
                                                   allowance{"us", 0.17, 0.17}};
inline constexpr std::array few_trials_allowances{allowance{"ms", 0.60, 0.80}};
// With fewer, a run on a busy host may find no quiet moment at all.
inline constexpr std::uint64_t many_trials = 100;
// A median that is this much worse than the best marks a host that others load.
inline constexpr double loaded_gap = 0.1;

inline double tolerance_from(std::span<const allowance> table, const metric& before,
                             double otherwise) {
  const auto known = std::ranges::find(table, before.unit, &allowance::unit);
  return known == table.end()
             ? otherwise
             : std::min(known->floor + (noise_weight * before.noise.value_or(0)), known->ceiling);
}

/// The later run has no say: one that is slow is often jittery too.
inline double tolerance(const metric& before) {
  return tolerance_from(
      allowances, before,
      std::min(other_units.floor + (noise_weight * before.noise.value_or(0)), other_units.ceiling));
}

/// As a fraction of the earlier value; negative for an improvement.
inline double worsening(double before, double after, core::better direction) {
  const double loss = direction == core::better::higher ? before - after : after - before;
  return loss == 0 ? 0 : loss / std::abs(before);
}

inline double worsening(const metric& before, const metric& after) {
  return worsening(before.value, after.value, before.direction);
}

/// The best figure on a loaded host is only that of the quietest moment which the run happened to
/// get. So the median has a say: the two losses together must pass twice the tolerance.
inline double room_for_luck(const metric& before, const metric& after, double allowed) {
  const bool loaded =
      after.steady && worsening(*after.steady, after.value, after.direction) > loaded_gap;
  return loaded ? std::max(allowed - worsening(before, after), 0.0) : 0;
}

/// A rate that the host can limit may fall by as much as the plain way of moving those bytes did.
inline double room_for_host(const metric& before, const metric& after) {
  return before.yardstick && after.yardstick
             ? std::max(worsening(*before.yardstick, *after.yardstick, core::better::higher), 0.0)
             : 0;
}

/// The rate of the host's link itself, which is judged with no room for the host.
inline bool watches_link(const metric& one) {
  return one.unit == "GB/s" && one.steady && one.trials >= many_trials && !one.within_gpu;
}

/// A slower link slows a yardstick too, so that is an excuse only if the link is watched.
inline double steady_tolerance(const metric& before, const metric& after, bool link_watched) {
  if (before.within_gpu) {
    return tolerance_from(within_gpu_allowances, before, tolerance(before));
  }
  const double with_few = tolerance_from(few_trials_allowances, before, tolerance(before));
  if (std::min(before.trials, after.trials) < many_trials) {
    return with_few + (link_watched ? room_for_host(before, after) : 0);
  }
  const double allowed = tolerance_from(many_trials_allowances, before, with_few);
  return std::min(allowed + room_for_luck(before, after, allowed), with_few);
}

inline bool too_much_worse(const metric& before, const metric& after) {
  return worsening(before, after) > tolerance(before);
}

} // namespace shakedown
