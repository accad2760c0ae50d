#pragma once

#include <sample/c_api.cuh>
#include <sample/context.hpp>

#include <cuda/devices>

namespace bench {

/// Every ordered pair of GPUs. CUDA promises little between MIG instances, so those are left out.
inline auto gpu_pairs(const sample::context& run) {
  std::vector<std::pair<cuda::device_ref, cuda::device_ref>> pairs;
  for (const cuda::device_ref a : cuda::devices) {
    for (const cuda::device_ref b : cuda::devices) {
      if (a != b && !run.harness.is_mig_instance(a.get()) &&
          !run.harness.is_mig_instance(b.get())) {
        pairs.emplace_back(a, b);
      }
    }
  }
  return pairs;
}

inline void expect_on_gpu(const sample::context& run, const char* what, const void* memory,
                          int ordinal) {
  cudaPointerAttributes where{};
  sample::check(cudaPointerGetAttributes(&where, memory));
  run.expect_equal(sample::format("the GPU of {}", what),
                   where.type == cudaMemoryTypeDevice ? where.device : -1, ordinal);
}

} // namespace bench
