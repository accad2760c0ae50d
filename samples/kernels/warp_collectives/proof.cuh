// What a lane should see, worked out by going round its warp on the host.
#pragma once

#include <sample/pattern.hpp>

namespace proof {

template <class Answers>
Answers model(sample::pattern data, bool everyone, std::size_t n, std::size_t i) {
  const auto takes_part = [&](std::size_t at) { return at < n && (everyone || data(at) % 3 != 0); };
  Answers seen{};
  // Backwards, so that the nearest member after this lane comes last.
  for (unsigned ahead = 32; ahead > 0 && takes_part(i); --ahead) {
    const auto lane = static_cast<unsigned>((i + ahead) % 32);
    if (const std::size_t other = (i / 32 * 32) + lane; takes_part(other)) {
      const unsigned value = data(other);
      seen.neighbour = value;
      seen.odd_lanes |= (value % 2) << lane;
      seen.same_top |= (value >> 30U == data(i) >> 30U ? 1U : 0U) << lane;
      seen.sum += value;
    }
  }
  return seen;
}

} // namespace proof
