#pragma once

#include <cuda/cmath>
#include <cuda/launch>

#include <cstddef>
#include <stdexcept>

namespace sample {

/// A launch configuration with one thread for each of `count` elements, in whole blocks. It is
/// cuda::distribute for a 64-bit count: that one takes an int, and overflows without a word.
template <unsigned Threads>
auto distribute(std::size_t count) {
  const std::size_t blocks = cuda::ceil_div(count, std::size_t{Threads});
  if (blocks > 0x7FFFFFFF) {
    throw std::length_error{"a grid has at most 2^31 - 1 blocks"};
  }
  return cuda::make_config(cuda::grid_dims(blocks), cuda::block_dims<Threads>());
}

} // namespace sample
