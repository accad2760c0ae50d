// The driver API without linking libcuda, so that a program still starts where there is no driver.
#pragma once

#include <sample/check.cuh>

#include <cuda.h>

namespace sample {

/// The driver numbers its errors as the runtime does.
inline void check(CUresult status,
                  cuda::std::source_location where = cuda::std::source_location::current()) {
  check(static_cast<cudaError_t>(status), where);
}

template <class Function>
Function* driver_function(const char* name) {
  // The oldest driver that this toolkit's programs run on.
  constexpr unsigned version = CUDA_VERSION / 1000 * 1000;
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault));
  if (function == nullptr) {
    throw cuda::cuda_error{cudaErrorCallRequiresNewerDriver, name};
  }
  return reinterpret_cast<Function*>(function);
}

} // namespace sample

/// SAMPLE_DRIVER(cuMemMap)(...) calls that function of the driver.
#define SAMPLE_DRIVER(function) ::sample::driver_function<decltype(function)>(#function)
