#pragma once

#include <driver_types.h>

namespace core {

/// After such an error, every later call in that context fails too.
constexpr bool is_gpu_fault(int error) {
  return error == cudaErrorECCUncorrectable || error == cudaErrorNvlinkUncorrectable ||
         error == cudaErrorContained || error == cudaErrorIllegalAddress ||
         error == cudaErrorLaunchTimeout ||
         (cudaErrorHardwareStackError <= error && error <= cudaErrorLaunchFailure);
}

} // namespace core
