#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace core {

inline double median(std::vector<double> values) {
  if (values.empty()) {
    throw std::invalid_argument{"there is no median of no values"};
  }
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

/// The range of the middle half of the values, over their median: 0.02 is 2%.
inline double spread(std::vector<double> values) {
  const double middle = median(values);
  std::ranges::sort(values);
  const std::size_t quarter = values.size() / 4;
  return middle > 0 ? (values[values.size() - 1 - quarter] - values[quarter]) / middle : 0;
}

} // namespace core
