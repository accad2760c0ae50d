// Some drivers put a copy from the host into the wrong place, if the level that it is for starts at
// or past 4 GiB. The same copy from device memory is right, which is the workaround.
#pragma once

#include <sample/sample.cuh>

#include <cuda/devices>

#include <vector>

namespace known_bug {

inline void upload_past_4_gib(const sample::context& run) {
  constexpr std::size_t side = 32768; // of 4-byte texels, so level 0 is 4 GiB
  constexpr std::size_t texels = side / 2;
  constexpr std::size_t row = texels * sizeof(unsigned);
  const cuda::device_ref device = cuda::devices[run.device()];
  std::size_t free = 0;
  std::size_t total = 0;
  sample::check(cudaMemGetInfo(&free, &total));
  run.require(free > std::size_t{6} << 30U, "6 GiB of free memory", "less");
  run.require(device.attribute(cuda::device_attributes::max_texture_2d_mipmapped_width) >=
                  int{side},
              "mipmapped arrays that are 32768 wide");

  run.step("1. Allocate two levels, the second of which starts at 4 GiB");
  sample::owner<cudaMipmappedArray_t, cudaFreeMipmappedArray> chain;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
  sample::check(cudaMallocMipmappedArray(chain.put(), &format, {side, side, 0}, 2));
  cudaArray_t top = nullptr;
  cudaArray_t second = nullptr;
  sample::check(cudaGetMipmappedArrayLevel(&top, chain.get(), 0));
  sample::check(cudaGetMipmappedArrayLevel(&second, chain.get(), 1));

  // Only the start of a level's first row is written and read, and all but one copy are on the GPU.
  sample::owner<unsigned*, cudaFree> staging;
  sample::check(cudaMalloc(staging.put(), row));
  const auto write_by_way_of_gpu = [&](cudaArray_t level, const std::vector<unsigned>& words) {
    sample::check(cudaMemcpy(staging.get(), words.data(), row, cudaMemcpyDefault));
    sample::check(cudaMemcpy2DToArray(level, 0, 0, staging.get(), row, row, 1, cudaMemcpyDefault));
  };
  const auto read = [&](cudaArray_t level) {
    std::vector<unsigned> words(texels);
    sample::check(
        cudaMemcpy2DFromArray(staging.get(), row, level, 0, 0, row, 1, cudaMemcpyDefault));
    sample::check(cudaMemcpy(words.data(), staging.get(), row, cudaMemcpyDefault));
    return words;
  };

  run.step("2. Write both from device memory");
  write_by_way_of_gpu(top, run.pattern(0).take(texels));
  write_by_way_of_gpu(second, run.pattern(1).take(texels));
  run.expect_data("level 0", read(top), texels, run.pattern(0));
  run.expect_data("level 1", read(second), texels, run.pattern(1));

  run.step("3. Write level 1 from the host");
  const std::vector<unsigned> upload = run.pattern(2).take(texels);
  sample::check(cudaMemcpy2DToArray(second, 0, 0, upload.data(), row, row, 1, cudaMemcpyDefault));
  if (read(second) == run.pattern(1).take(texels) && read(top).front() == upload.front()) {
    throw sample::failure{"known_driver_bug",
                          "an upload to level 1, which starts at 4 GiB, landed on level 0"};
  }
  run.expect_data("level 0", read(top), texels, run.pattern(0));
  run.expect_data("level 1", read(second), texels, run.pattern(2));
}

} // namespace known_bug
