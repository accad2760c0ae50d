// The same in three dimensions, with the calls that take a stream.
#pragma once

#include "proof.cuh"

#include <cmath>
#include <vector>

namespace proof {

inline void volume(const sample::context& run, cuda::stream_ref stream, std::size_t n) {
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

} // namespace proof
