// Each pass adds to every element the one that lies twice as far back as in the pass before.
#pragma once

#include <cuda/cmath>
#include <cuda/launch>
#include <cuda/std/bit>
#include <cuda/std/span>

using floats = cuda::std::span<const float>;

static __global__ void add_earlier(floats in, float* out, std::size_t distance) {
  if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < in.size()) {
    out[i] = in[i] + (i >= distance ? in[i - distance] : 0);
  }
}

inline void by_doubling(cuda::stream_ref stream, floats in, float* out, float* scratch) {
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(in.size(), 256UL)), cuda::block_dims<256>());
  const int passes = cuda::std::max(1, cuda::std::bit_width(in.size() - 1));
  for (int pass = 0; pass < passes; ++pass) {
    float* to = (passes - pass) % 2 == 1 ? out : scratch; // so that the last pass writes `out`
    cuda::launch(stream, config, add_earlier, in, to, std::size_t{1} << pass);
    in = {to, in.size()};
  }
}
