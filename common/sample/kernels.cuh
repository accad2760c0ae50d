// A launch with one thread for each element, and work for lessons that are not about their kernels.
#pragma once

#include <sample/pattern.hpp>

#include <cuda/cmath>
#include <cuda/launch>
#include <cuda/std/span>

namespace sample {

/// cuda::distribute for a 64-bit count: that one takes an int, and overflows without a word.
template <unsigned Threads>
auto distribute(std::size_t count) {
  const std::size_t blocks = cuda::ceil_div(count, std::size_t{Threads});
  if (blocks > 0x7FFFFFFF) {
    throw std::length_error{"a grid has at most 2^31 - 1 blocks"};
  }
  return cuda::make_config(cuda::grid_dims(blocks), cuda::block_dims<Threads>());
}

struct write_pattern {
  __device__ void operator()(pattern data, cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = data(i);
    }
  }
};

/// Factor * x + Term, from one span into another or in place.
template <unsigned Factor, unsigned Term>
struct multiply_add {
  __device__ void operator()(cuda::std::span<const unsigned> in,
                             cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < in.size() && i < out.size()) {
      out[i] = (Factor * in[i]) + Term;
    }
  }
  __device__ void operator()(cuda::std::span<unsigned> data) const { (*this)(data, data); }
};

using increment = multiply_add<1, 1>;
using triple = multiply_add<3, 0>;
using invert = multiply_add<~0U, ~0U>; // ~x is -x - 1

} // namespace sample
