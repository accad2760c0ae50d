// Sums whose exact value is known.
#pragma once

#include <sample/pattern.hpp>

#include <cuda/iterator>

#include <cstdint>

namespace proof {

// Large terms that cancel in pairs, and a few small ones, which rounding loses. With a `stride`,
// zeros lie between the terms: the sum is the same, and the grid and the order are not.
struct hard_term {
  sample::pattern data;
  std::size_t n;
  std::size_t stride;

  __host__ __device__ float operator()(std::size_t place) const {
    const std::size_t i = place / stride;
    const auto large = [&](std::size_t at) { return static_cast<int>(data(at % n) >> 10U); };
    const int term = large(i) - large(i + (n / 2)) + (i < 1000 ? 1 + (large(i) % 7) : 0);
    return place % stride == 0 ? static_cast<float>(term) : 0;
  }
};

// No order of adding these has to round.
struct easy_term {
  sample::pattern data;

  __host__ __device__ float operator()(std::size_t i) const {
    return i < 100'000 ? static_cast<float>(1 + (data(i) % 64)) : 0;
  }
};

auto terms(auto term) {
  return cuda::transform_iterator{cuda::counting_iterator<std::size_t>{0}, term};
}

template <class Term>
float in_integers(Term term, std::size_t count) {
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    sum += static_cast<std::int64_t>(term(i));
  }
  return static_cast<float>(sum);
}

} // namespace proof
