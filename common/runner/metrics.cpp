// From the times of a lesson's repeats to its metrics.
#include <sample/metric.hpp>

#include <runner/session.hpp>

#include <sample/context.hpp>
#include <sample/mig.hpp>
#include <sample/timing.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace sample {
namespace {

void report(const context& run, const std::string& name, const metric& round) {
  // From a time that is not above 0, as events can give under confidential computing.
  if (round.steady && (round.value <= 0 || *round.steady <= 0 || std::isinf(*round.steady))) {
    run.note("{} is left out: one of its times is impossible", name);
    return;
  }
  for (const double figure : {round.value, round.steady.value_or(0), round.yardstick.value_or(0)}) {
    if (!std::isfinite(figure)) {
      throw std::logic_error{sample::format("the metric {} is {}", name, figure)};
    }
  }
  session_of(run).add_measurement(name, round);
}

metric rate_from(std::size_t bytes, const std::vector<double>& seconds) {
  return {.value = gb_per_second(bytes, median(seconds)),
          .unit = "GB/s",
          .direction = better::higher,
          .noise = spread(seconds),
          .steady = gb_per_second(bytes, std::ranges::min(seconds)),
          .trials = seconds.size()};
}

metric time_from(const std::vector<double>& seconds, double scale, const char* unit) {
  return {.value = median(seconds) * scale,
          .unit = unit,
          .direction = better::lower,
          .noise = spread(seconds),
          .steady = std::ranges::min(seconds) * scale,
          .trials = seconds.size()};
}

metric ratio_from(const std::vector<double>& baseline, const std::vector<double>& ours,
                  const char* unit) {
  return {.value = median(baseline) / median(ours),
          .unit = unit,
          .direction = better::higher,
          .noise = spread(baseline) + spread(ours),
          .steady = std::ranges::min(baseline) / std::ranges::min(ours),
          .trials = std::min(baseline.size(), ours.size())};
}

} // namespace

void context::metric(const std::string& name, double value, const std::string& unit,
                     better direction) const {
  report(*this, name, {value, unit, direction});
}

void context::rate(const std::string& name, std::size_t bytes,
                   const std::vector<double>& seconds) const {
  report(*this, name, rate_from(bytes, seconds));
}

void context::latency(const std::string& name, std::size_t operations,
                      const std::vector<double>& seconds) const {
  report(*this, name, time_from(seconds, 1e6 / static_cast<double>(operations), "us"));
}

void context::speedup(const std::string& name, const std::vector<double>& slow,
                      const std::vector<double>& fast) const {
  report(*this, name, ratio_from(slow, fast, "x"));
}

void fraction(const context& run, const std::string& name, const std::vector<double>& fastest,
              const std::vector<double>& seconds) {
  report(run, name, ratio_from(fastest, seconds, "fraction"));
}

void link_rate(const context& run, const std::string& name, const gpu_link& link, std::size_t bytes,
               const std::vector<double>& seconds) {
  metric round = rate_from(bytes, seconds);
  round.link = link;
  report(run, name, round);
}

void rate_with_trials(const context& run, const std::string& name, const timed_bytes& repeats,
                      const timed_bytes& trials) {
  metric round = rate_from(repeats.bytes, repeats.seconds);
  round.steady = std::max(round.steady, rate_from(trials.bytes, trials.seconds).steady);
  round.trials += trials.seconds.size();
  report(run, name, round);
}

void rate_beside(const context& run, const std::string& name, const timed_bytes& repeats,
                 const std::vector<double>& plain_seconds) {
  metric round = rate_from(repeats.bytes, repeats.seconds);
  round.yardstick = rate_from(repeats.bytes, plain_seconds).steady;
  report(run, name, round);
}

void gpu_rate(const context& run, const std::string& name, std::size_t bytes,
              const std::vector<double>& seconds) {
  metric round = rate_from(bytes, seconds);
  round.within_gpu = true;
  report(run, name, round);
}

void duration(const context& run, const std::string& name, const std::vector<double>& seconds) {
  report(run, name, time_from(seconds, 1e3, "ms"));
}

// The best of these would be from before the GPU was hot, and so could never show throttling.
void sustained_rate(const context& run, const std::string& name, const std::string& unit,
                    const std::vector<double>& rates) {
  report(run, name,
         {.value = median(rates),
          .unit = unit,
          .direction = better::higher,
          .noise = spread(rates),
          .steady = median(rates),
          .trials = rates.size(),
          .within_gpu = !is_mig_instance(run.device())}); // instances share one power limit
}

void plot(const context& run, const std::string& name, const std::string& unit, double value) {
  session_of(run).plot(name, unit, value);
}

} // namespace sample
