// Work that keeps the GPU busy for as long as is wanted, and that the host can check at once.
#pragma once

#include <sample/sample.cuh>

// Each round is x = factor * x + term, so the host can do any number of them in one step.
inline constexpr unsigned factor = 1664525;
inline constexpr unsigned term = 1013904223;

struct churn {
  __device__ void operator()(cuda::std::span<unsigned> data, unsigned rounds) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size()) {
      unsigned x = data[i];
#pragma unroll 1 // or the compiler takes the host's short cut
      for (unsigned round = 0; round < rounds; ++round) {
        x = (factor * x) + term;
      }
      data[i] = x;
    }
  }
};

inline auto after_rounds(sample::pattern data, unsigned rounds) {
  unsigned scale = 1;
  unsigned offset = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    scale *= factor;
    offset = (factor * offset) + term;
  }
  return [=](std::size_t i) { return (scale * data(i)) + offset; };
}
