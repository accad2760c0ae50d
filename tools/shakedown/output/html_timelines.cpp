#include "output/html_parts.hpp"

#include <algorithm>

namespace shakedown {
namespace {

using nlohmann::json;

// More could not be told apart.
constexpr std::size_t most_lines = 64;

struct line {
  std::string owner;
  bool troubled{};
  const core::curve* curve{};
};

// In a box of 400 by 100, whose top is the largest value and whose bottom is zero.
json chart(const std::string& name, const std::vector<line>& lines, double seconds) {
  double top = 0;
  for (const line& one : lines) {
    for (const core::curve::point& each : one.curve->points) {
      top = std::max(top, each.value);
    }
  }
  const auto share = [](double part, double whole) {
    return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0;
  };
  json drawn = json::array();
  for (const line& one : lines) {
    words points;
    for (const core::curve::point& each : one.curve->points) {
      points.push_back(format("{:.1f},{:.1f}", 400 * share(each.seconds, seconds),
                              100 - (100 * share(each.value, top))));
    }
    if (points.size() == 1) { // a line from a point to itself shows as a dot
      points.push_back(points.front());
    }
    drawn.push_back(
        {{"owner", one.owner}, {"troubled", one.troubled}, {"points", join(points, " ")}});
  }
  return {
      {"name", name}, {"top", figure(top)}, {"unit", lines.front().curve->unit}, {"lines", drawn}};
}

struct section {
  std::map<std::pair<std::string, std::string>, std::vector<line>> charts; // by name and unit
  std::size_t gpus = 0;
  double seconds = 0;

  void add(const std::string& owner, bool troubled, const core::timeline& curves) {
    if (++gpus > most_lines) {
      return;
    }
    for (const auto& [name, curve] : curves) {
      charts[{name, curve.unit}].push_back({owner, troubled, &curve});
      for (const core::curve::point& each : curve.points) {
        seconds = std::max(seconds, each.seconds);
      }
    }
  }
};

} // namespace

json timelines_of(const fleet& all) {
  std::map<std::string, section> sections;
  for (const bool troubled : {true, false}) { // if some must be left out, let it be healthy ones
    for (const node& one : all.nodes) {
      for (const auto& [which, seen] : one.outcomes) {
        if (one.problems.empty() != troubled && !seen.timeline.empty()) {
          sections[which.first].add(format("{}, GPU {}", one.name, which.second),
                                    seen.worst == grade::fail || (troubled && all.nodes.size() > 1),
                                    seen.timeline);
        }
      }
    }
  }
  json list = json::array();
  for (const auto& [sample, each] : sections) {
    json charts = json::array();
    for (const auto& [key, lines] : each.charts) {
      charts.push_back(chart(key.first, lines, each.seconds));
    }
    list.push_back({{"sample", sample},
                    {"seconds", figure(each.seconds)},
                    {"gpus", each.gpus},
                    {"shown", std::min(each.gpus, most_lines)},
                    {"charts", charts}});
  }
  return list;
}

} // namespace shakedown
