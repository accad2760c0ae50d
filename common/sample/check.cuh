#pragma once

#include <cuda/std/source_location>
#include <cuda/stream>

namespace sample {

/// Throws what CCCL throws, naming the caller's file and line, if a runtime call failed.
inline void check(cudaError_t status,
                  cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

} // namespace sample
