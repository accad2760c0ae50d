// Decides how much memory to test, and gets it.
#pragma once

#include <sample/sample.cuh>

#include <cuda/devices>

#include <algorithm>

namespace sweep {

struct allocation {
  sample::owner<ulonglong2*, cudaFree> memory;
  std::size_t count{}; // of cells; a guard follows them
  std::size_t total{}; // the bytes that the GPU has
};

inline allocation allocate(const sample::context& run, cuda::device_ref device) {
  const sample::current_device scope{device};
  allocation got;
  std::size_t free = 0;
  sample::check(cudaMemGetInfo(&free, &got.total));
  // An integrated GPU's memory is the host's, and taking most of that can hang the machine.
  const bool integrated = device.attribute(cuda::device_attributes::integrated);
  const std::size_t bytes = integrated ? std::min(free / 4, 4UL << 30U) : free / 100 * 92;
  got.count = run.elements<ulonglong2>({.device = 1, .default_bytes = bytes});

  // What is free is only an estimate, and another process may have taken some since.
  constexpr std::size_t least = (32U << 20U) / sizeof(ulonglong2);
  const auto attempt = [&] {
    return cudaMalloc(got.memory.put(), (got.count + sample::guard) * sizeof(ulonglong2));
  };
  cudaError_t status = attempt();
  while (status == cudaErrorMemoryAllocation && !run.flag("--size") && got.count > least) {
    cudaGetLastError();
    got.count /= 2;
    status = attempt();
  }
  sample::check(status);
  return got;
}

} // namespace sweep
