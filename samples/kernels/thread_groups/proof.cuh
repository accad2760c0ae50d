// What each group must have computed, worked out on the host.
#pragma once

#include <sample/sample.cuh>

namespace proof {

/// Element i must be the sum of those elements j of its tile for which counts(i, j).
void expect_sums(const sample::guarded<unsigned>& out, const std::vector<unsigned>& in,
                 std::size_t size, const auto& counts) {
  const auto sum_for = [&](std::size_t i) {
    unsigned sum = 0;
    const std::size_t first = i / size * size;
    for (std::size_t j = first; j < std::min(first + size, in.size()); ++j) {
      sum += counts(i, j) ? in[j] : 0;
    }
    return sum;
  };
  out.expect(sample::format("the sums within {} threads", size), sample::pure{sum_for});
}

/// `kept` has one element to spare, since it may not be empty and `wanted` may.
inline void expect_in_any_order(const sample::guarded<unsigned>& kept,
                                std::vector<unsigned> wanted) {
  std::vector<unsigned> found = kept.download();
  std::sort(found.data(), found.data() + wanted.size());
  std::ranges::sort(wanted);
  wanted.push_back(kept.fill * 0x01010101U);
  kept.expect_on_host("the odd ones, in any order", found,
                      [&](std::size_t i) { return wanted[i]; });
}

} // namespace proof
