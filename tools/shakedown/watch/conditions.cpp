#include "watch/conditions.hpp"

#include "text/text.hpp"

#include <algorithm>

namespace shakedown {

void conditions::add(double seconds, const facts& reading) {
  const auto plot = [&](const std::string& name, const char* unit, double value) {
    curves_.try_emplace(name, core::curve{unit}).first->second.add(seconds, value);
  };
  const auto plot_fact = [&](fact_key known_as, const std::string& name, const char* unit) {
    if (reading.contains(known_as)) {
      plot(name, unit, leading_figure(reading.at(known_as)));
    }
  };
  plot_fact("now.temperature", "gpu.temperature", "C");
  plot_fact("now.power_w", "gpu.power", "W");
  plot_fact("now.clock_mhz", "gpu.clock", "MHz");
  if (!reading.contains("now.slowdown")) {
    return;
  }
  plot("slowdown.power_cap", "% of the time", fact(reading, "now.power_capped") == "yes" ? 100 : 0);
  for (const auto& [said, name] : {std::pair{"thermal", "slowdown.thermal"},
                                   {"power brake", "slowdown.power_brake"},
                                   {"hardware", "slowdown.hardware"}}) {
    plot(name, "% of the time", mentions(reading.at("now.slowdown"), said) ? 100 : 0);
  }
}

core::timeline conditions::curves() const {
  core::timeline seen = curves_;
  std::erase_if(seen, [](const auto& one) {
    return one.first.starts_with("slowdown.") &&
           std::ranges::all_of(one.second.points, [](const auto& at) { return at.value == 0; });
  });
  return seen;
}

} // namespace shakedown
