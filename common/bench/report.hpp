// From the times of a benchmark's laps to a metric.
#pragma once

#include <bench/hooks.hpp>
#include <core/statistics.hpp>

#include <cmath>

namespace bench {

enum class kind : std::uint8_t {
  gpu_rate,       // GB/s within the GPU, where no load on the host can slow it
  link_rate,      // GB/s to the host, or to another GPU
  host_rate,      // GB/s where the host can be the limit; `reference` is the plain way
  latency,        // microseconds for each of `amount` operations
  duration,       // milliseconds, for what is long enough to be at the mercy of the host
  speedup,        // how many times as fast as `reference`
  fraction,       // the same, for work that cannot beat `reference`
  sustained_rate, // `values` are rates that the GPU kept up, in `unit`
  fact,           // one of `values`, in `unit`, that is not measured
};

struct measured {
  std::vector<double> values{};    // the seconds of each lap, unless the kind says otherwise
  std::size_t amount = 1;          // the bytes, or the operations, of a lap
  std::vector<double> reference{}; // the seconds of each lap of another way
  std::optional<core::gpu_link> link{};
  const measured* trials{}; // many short laps, some of which fall between a busy host's bursts
  std::string unit{};
};

inline core::metric metric_of(kind what, const measured& taken) {
  using core::better;
  const double middle = core::median(taken.values);
  const double best = std::ranges::min(taken.values);
  core::metric made{
      .noise = core::spread(taken.values), .link = taken.link, .trials = taken.values.size()};
  const auto amount = static_cast<double>(taken.amount);
  const auto set = [&](double value, double steady, const std::string& unit, better direction) {
    std::tie(made.value, made.steady, made.unit, made.direction) =
        std::tie(value, steady, unit, direction);
  };
  switch (what) {
  case kind::gpu_rate:
  case kind::link_rate:
  case kind::host_rate:
    set(amount / middle / 1e9, amount / best / 1e9, "GB/s", better::higher);
    made.within_gpu = what == kind::gpu_rate;
    if (what == kind::host_rate) {
      made.yardstick = amount / std::ranges::min(taken.reference) / 1e9;
    }
    if (const measured* more = taken.trials) {
      made.steady = std::max<std::optional<double>>(
          made.steady, static_cast<double>(more->amount) / std::ranges::min(more->values) / 1e9);
      made.trials += more->values.size();
    }
    break;
  case kind::latency:
    set(middle * 1e6 / amount, best * 1e6 / amount, "us", better::lower);
    break;
  case kind::duration:
    set(middle * 1e3, best * 1e3, "ms", better::lower);
    break;
  case kind::speedup:
  case kind::fraction:
    set(core::median(taken.reference) / middle, std::ranges::min(taken.reference) / best,
        what == kind::speedup ? "x" : "fraction", better::higher);
    made.noise = core::spread(taken.reference) + core::spread(taken.values);
    made.trials = std::min(taken.reference.size(), taken.values.size());
    break;
  case kind::sustained_rate: // the best would be from before the GPU was hot, and hide throttling
    set(middle, middle, taken.unit, better::higher);
    break;
  case kind::fact:
    return {middle, taken.unit, better::higher};
  }
  return made;
}

/// A metric is shown only if the run passes, as the median over the rounds of --repeat.
inline void report(const sample::context& run, kind what, const std::string& name,
                   const measured& taken) {
  core::metric made = metric_of(what, taken);
  if (what == kind::sustained_rate) { // MIG instances share one power limit
    made.within_gpu = !run.harness.is_mig_instance(run.device());
  }
  // From a time that is not above 0, as events can give under confidential computing.
  if (made.steady && (made.value <= 0 || *made.steady <= 0 || std::isinf(*made.steady))) {
    run.note("{} is left out: one of its times is impossible", name);
  } else if (!std::isfinite(made.value + made.steady.value_or(0) + made.yardstick.value_or(0))) {
    throw std::logic_error{sample::format("the metric {} is not a finite number", name)};
  } else {
    hooks.record(run, name, made);
  }
}

} // namespace bench
