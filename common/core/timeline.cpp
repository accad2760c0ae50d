#include <core/timeline.hpp>

#include <cmath>
#include <utility>

namespace core {
namespace {

void merge_or_append(curve& line, const curve::point& next) {
  if (line.points.empty() || std::floor(line.points.back().seconds / line.interval) !=
                                 std::floor(next.seconds / line.interval)) {
    line.points.push_back(next);
    return;
  }
  curve::point& last = line.points.back();
  last.weight += next.weight;
  last.seconds = std::lerp(last.seconds, next.seconds, next.weight / last.weight);
  last.value = std::lerp(last.value, next.value, next.weight / last.weight);
}

} // namespace

void curve::add(double seconds, double value) {
  merge_or_append(*this, {seconds, value});
  while (points.size() > most_points) {
    interval *= 2;
    for (const point& one : std::exchange(points, {})) {
      merge_or_append(*this, one);
    }
  }
}

} // namespace core
