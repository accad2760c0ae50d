// From the times of a benchmark's laps to a metric.
#pragma once

#include <bench/hooks.hpp>
#include <core/statistics.hpp>

#include <cmath>

namespace bench {

enum class kind : std::uint8_t {
  gpu_rate,       // GB/s within the GPU, where no load on the host can slow it
  flop_rate,      // the same in TFLOP/s: a lap does `amount` operations
  link_rate,      // GB/s to the host, or to another GPU
  host_rate,      // GB/s where the host can be the limit
  latency,        // microseconds for each of `amount` operations
  call_time,      // the same, from hundreds of laps, some of which a busy host leaves alone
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
  using core::better, core::metric_kind;
  const double middle = core::median(taken.values);
  const double best = std::ranges::min(taken.values);
  core::metric made{
      .noise = core::spread(taken.values), .link = taken.link, .trials = taken.values.size()};
  const auto amount = static_cast<double>(taken.amount);
  const auto set = [&](metric_kind judged, double value, double steady, const std::string& unit,
                       better direction) {
    std::tie(made.kind, made.value, made.steady, made.unit, made.direction) =
        std::tie(judged, value, steady, unit, direction);
  };
  const auto set_rate = [&](metric_kind judged) {
    set(judged, amount / middle / 1e9, amount / best / 1e9, "GB/s", better::higher);
  };
  switch (what) {
  case kind::gpu_rate:
    set_rate(metric_kind::gpu_rate);
    break;
  case kind::flop_rate:
    set(metric_kind::gpu_rate, amount / middle / 1e12, amount / best / 1e12, "TFLOP/s",
        better::higher);
    break;
  case kind::host_rate:

    set_rate(metric_kind::host_rate);
    break;
  case kind::link_rate:
    set_rate(taken.trials != nullptr ? metric_kind::link_rate : metric_kind::shared_rate);
    if (const measured* more = taken.trials) {
      made.steady = std::max<std::optional<double>>(
          made.steady, static_cast<double>(more->amount) / std::ranges::min(more->values) / 1e9);
      made.trials += more->values.size();
    }
    break;
  case kind::latency:
  case kind::call_time:
    set(what == kind::latency ? metric_kind::host_time : metric_kind::call_time,
        middle * 1e6 / amount, best * 1e6 / amount, "us", better::lower);
    break;
  case kind::duration:
    set(metric_kind::host_time, middle * 1e3, best * 1e3, "ms", better::lower);
    break;
  case kind::speedup:
  case kind::fraction:
    set(metric_kind::derived, core::median(taken.reference) / middle,
        std::ranges::min(taken.reference) / best, what == kind::speedup ? "x" : "fraction",
        better::higher);
    made.noise = core::spread(taken.reference) + core::spread(taken.values);
    made.trials = std::min(taken.reference.size(), taken.values.size());
    break;
  case kind::sustained_rate: // the best would be from before the GPU was hot, and hide throttling
    set(metric_kind::sustained_rate, middle, middle, taken.unit, better::higher);
    made.swing = core::swing(taken.values, true);
    break;
  case kind::fact:
    return {.value = middle, .unit = taken.unit, .kind = metric_kind::derived};
  }
  return made;
}

/// A metric is shown only if the run passes, as the median over the rounds of --repeat.
inline void report(const sample::context& run, kind what, const std::string& name,
                   const measured& taken) {
  core::metric made = metric_of(what, taken);
  if (what == kind::sustained_rate && run.harness.is_mig_instance(run.device())) {
    made.kind = core::metric_kind::shared_rate;
  }
  // From a time that is not above 0, as events can give under confidential computing.
  if (made.steady && (made.value <= 0 || *made.steady <= 0 || std::isinf(*made.steady))) {
    run.note("{} is left out: one of its times is impossible", name);
  } else if (!std::isfinite(made.value + made.steady.value_or(0))) {
    throw std::logic_error{sample::format("the metric {} is not a finite number", name)};
  } else {
    hooks.record(run, name, made);
  }
}

} // namespace bench
