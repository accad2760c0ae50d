// Pitched memory pads each row so that the next starts well aligned. The C API counts x in bytes,
// and y and z in rows; an mdspan counts everything in elements. This sample keeps the two apart.
// A pass proves that each fill and copy hit exactly its part, and that the padding was untouched.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/std/mdspan>

#include <cmath>
#include <vector>

namespace {

constexpr std::size_t word = sizeof(unsigned);
constexpr std::uint8_t background = 0x11;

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
void increment_and_check(const sample::context& run, cuda::stream_ref stream, const char* what,
                         cudaPitchedPtr memory, extents size, std::size_t z0,
                         sample::pattern data) {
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

// These calls are the blocking forms, which use the default stream.
void image(const sample::context& run, cuda::stream_ref stream, std::size_t n) {
  const std::size_t side = static_cast<std::size_t>(std::sqrt(n)) | 1U; // odd, so rows are padded
  const std::size_t width = side + 2;
  const std::size_t height = side + 1;
  const std::vector<unsigned> source = run.pattern(0).take(side * side);

  run.step("1. Allocate an image; fill all of it, then its rows");
  sample::owner<void*, cudaFree> memory;
  std::size_t pitch = 0;
  sample::check(cudaMallocPitch(memory.put(), &pitch, width * word, height));
  run.note("rows of {} bytes, at a pitch of {}", width * word, pitch);
  sample::check(cudaMemset(memory.get(), sample::poison, pitch * height));
  sample::check(cudaMemset2D(memory.get(), pitch, background, width * word, height));

  run.step("2. Copy a rectangle into it");
  std::byte* corner = static_cast<std::byte*>(memory.get()) + pitch + (2 * word);
  sample::check(cudaMemcpy2D(corner, pitch, source.data(), side * word, side * word, side,
                             cudaMemcpyDefault));
  sample::check(cudaDeviceSynchronize()); // even a blocking call may return before the GPU is done
  increment_and_check(run, stream, "the image and its padding",
                      {memory.get(), pitch, width * word, height}, extents{1, height, width}, 0,
                      run.pattern(0));
}

void volume(const sample::context& run, cuda::stream_ref stream, std::size_t n) {
  // Long rows, since each may be padded by 511 bytes.
  const std::size_t slices = static_cast<std::size_t>(std::sqrt(std::sqrt(n))) + 1;
  const std::size_t length = (n / slices / slices) | 1U;
  const cudaExtent size{(length + 2) * word, slices + 1, slices + 1};
  std::vector<unsigned> source = run.pattern(1).take(length * slices * slices);
  const sample::wait_on_throw waiting{stream}; // the vector must outlive the copy from it

  run.step("3. Allocate a volume; fill all of it, then its cells");
  cudaPitchedPtr pitched{};
  sample::owner<void*, cudaFree> memory;
  sample::check(cudaMalloc3D(&pitched, size));
  *memory.put() = pitched.ptr;
  const std::size_t bytes = pitched.pitch * size.height * size.depth;
  sample::check(cudaMemsetAsync(pitched.ptr, sample::poison, bytes, stream.get()));
  sample::check(cudaMemset3DAsync(pitched, background, size, stream.get()));

  run.step("4. Copy a box into it");
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {source.data(), length * word, length * word, slices};
  copy.dstPtr = pitched;
  copy.dstPos = {2 * word, 1, 1};
  copy.extent = {length * word, slices, slices};
  copy.kind = cudaMemcpyDefault;
  sample::check(cudaMemcpy3DAsync(&copy, stream.get()));
  increment_and_check(run, stream, "the volume and its padding", pitched,
                      extents{size.depth, size.height, length + 2}, 1, run.pattern(1));
}

void pitched_copy(const sample::context& run) {
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 3});
  const cuda::stream stream{cuda::devices[run.device()]};
  image(run, stream, n);
  volume(run, stream, n);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, pitched_copy);
}
