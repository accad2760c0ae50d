// Compares all of a pitched allocation, padding included, after a kernel has used it as an mdspan.
#pragma once

#include <sample/sample.cuh>

#include <cuda/std/mdspan>

namespace proof {

inline constexpr std::size_t word = sizeof(unsigned);
inline constexpr std::uint8_t background = 0x11;

using extents = cuda::std::dextents<std::size_t, 3>; // z, y, x
using view = cuda::std::mdspan<unsigned, extents, cuda::std::layout_stride>;

struct increment {
  __device__ void operator()(view cells) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < cells.size()) {
      const std::size_t row = i / cells.extent(2);
      ++cells(row / cells.extent(1), row % cells.extent(1), i % cells.extent(2));
    }
  }
};

// Adds one to every cell, then compares all of the allocation. The data should be at (2, 1, z0).
inline void increment_and_check(const sample::context& run, cuda::stream_ref stream,
                                const char* what, cudaPitchedPtr memory, extents size,
                                std::size_t z0, sample::pattern data) {
  const std::size_t stride = memory.pitch / word;
  const std::size_t height = size.extent(1);
  const std::size_t width = size.extent(2);
  const cuda::std::array strides{stride * height, stride, std::size_t{1}};
  const view cells{static_cast<unsigned*>(memory.ptr), {size, strides}};
  cuda::launch(stream, sample::distribute<256>(cells.size()), increment{}, cells);

  const cuda::std::span all{cells.data_handle(), stride * height * size.extent(0)};
  run.expect_data(what, sample::read_back(stream, all), all.size(), [&](std::size_t i) {
    const std::size_t x = i % stride;
    const std::size_t y = i / stride % height;
    const std::size_t z = i / stride / height;
    if (x >= width) {
      return sample::poison_word;
    }
    const bool copied = x >= 2 && y >= 1 && z >= z0;
    return 1 + (copied ? data(((((z - z0) * (height - 1)) + y - 1) * (width - 2)) + x - 2)
                       : background * 0x01010101U);
  });
}

} // namespace proof
