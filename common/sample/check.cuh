#pragma once

#include <cuda/std/source_location>
#include <cuda/stream>

#include <exception>

namespace sample {

/// Throws what CCCL throws, naming the caller's file and line, if a runtime call failed.
inline void check(cudaError_t status,
                  cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

/// The status of what CCCL or `check` threw, and 0 for any other exception.
inline int cuda_error_in(const std::exception& thrown) {
  const auto* error = dynamic_cast<const cuda::cuda_error*>(&thrown);
  return error == nullptr ? 0 : error->status();
}

} // namespace sample
