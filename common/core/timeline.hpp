// How some quantities changed during a run, in memory that does not grow with its length.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace core {

struct curve {
  static constexpr std::size_t most_points = 120;

  struct point {
    double seconds{};
    double value{};
    double weight = 1; // how many readings it is the mean of
  };

  std::string unit{};
  std::vector<point> points{};
  double interval = 0.25; // the readings within one become one point; it doubles as needed

  /// `seconds` must not go back.
  void add(double seconds, double value);
};

using timeline = std::map<std::string, curve>;

} // namespace core
