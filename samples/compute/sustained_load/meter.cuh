// Keeps launches short on any GPU, and turns their times into rates.
#pragma once

#include <bench/report.hpp>
#include <sample/sample.cuh>

#include <cuda/devices>

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

namespace burn_in {

class meter {
public:
  /// A pass of the whole grid each second would be a rate of `work`.
  meter(const sample::context& run, std::string name, std::string unit, double work)
      : run_{run}, name_{std::move(name)}, unit_{std::move(unit)}, work_{work} {}

  /// How many the next launch should do.
  [[nodiscard]] unsigned passes() const { return passes_; }

  /// For a launch of that many, once it is verified. Under confidential computing events can give
  /// any time, even a negative one, so the host's longer time stands in for one that is impossible,
  /// and bounds the next launch.
  void add(cuda::std::chrono::duration<double> by_events, std::chrono::duration<double> by_host) {
    const bool possible = by_events.count() > 0 && by_events.count() <= by_host.count();
    const double seconds = possible ? by_events.count() : by_host.count();
    if (seconds > launch_seconds / 2) {
      turn_.push_back(work_ * passes_ / seconds);
      bench::hooks.plot(name_, unit_, turn_.back());
    }
    const double growth =
        std::min({launch_seconds / seconds, 4 * launch_seconds / by_host.count(), 64.0});
    passes_ = static_cast<unsigned>(std::clamp(passes_ * growth, 2.0, 1e7));
  }

  /// The first third of a turn is left out: the GPU needs that long to find its clock.
  void end_turn() {
    const std::vector<double> rates = std::exchange(turn_, {});
    if (rates.size() >= 3) {
      last_turn_.assign(rates.begin() + (std::ssize(rates) / 3), rates.end());
      turns_.push_back(core::median(last_turn_));
      run_.note("{}: {} {}", name_, std::round(10 * turns_.back()) / 10, unit_);
    }
  }

  /// One for each turn, unless there was only one. A run that was too short has none.
  [[nodiscard]] const std::vector<double>& rates() const {
    return turns_.size() > 1 ? turns_ : last_turn_;
  }

  void report() const {
    if (!rates().empty()) {
      bench::report(run_, bench::kind::sustained_rate, name_, {.values = rates(), .unit = unit_});
    }
  }

private:
  // Long beside the gap between two launches, and far below a display's watchdog.
  static constexpr double launch_seconds = 0.025;

  sample::context run_;
  std::string name_;
  std::string unit_;
  double work_;
  unsigned passes_ = 2; // with fewer, memory could hold the right data from the last launch
  std::vector<double> turn_;
  std::vector<double> last_turn_;
  std::vector<double> turns_;
};

inline void report(const sample::context& run, const meter& fp32, const meter& fp64,
                   const meter& bf16) {
  for (const meter* one : {&fp32, &fp64, &bf16}) {
    one->report();
  }
  // What the GPU's FP32 lanes could do at its highest clock. That needs no other GPU to compare.
  const cuda::device_ref device = cuda::devices[run.device()];
  const int lanes =
      device.attribute(cuda::device_attributes::compute_capability).get() <= 80 ? 64 : 128;
  const double peak = 2e-9 * lanes * device.attribute<cudaDevAttrMultiProcessorCount>() *
                      device.attribute<cudaDevAttrClockRate>();
  if (!fp32.rates().empty() && peak > 0) {
    bench::report(run, bench::kind::fact, "fp32_of_peak",
                  {.values = {core::median(fp32.rates()) / peak}, .unit = "fraction"});
  }
}

} // namespace burn_in
