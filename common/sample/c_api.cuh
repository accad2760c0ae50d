// Calls to the C APIs. libcuda is not linked, so that a program starts where there is no driver.
#pragma once

#include <cuda.h>
#include <cuda/devices>
#include <cuda/std/source_location>
#include <cuda/stream>

#include <array>

namespace sample {

/// Throws what CCCL throws, naming the caller's file and line, if a call to the runtime or the
/// driver failed. Both number their errors alike.
template <class Status>
  requires std::is_same_v<Status, cudaError_t> || std::is_same_v<Status, CUresult>
void check(Status status,
           cuda::std::source_location where = cuda::std::source_location::current()) {
  if (const auto error = static_cast<cudaError_t>(status); error != cudaSuccess) {
    throw cuda::cuda_error{error, cudaGetErrorName(error), nullptr, where};
  }
}

template <std::array Name, class... Args>
CUresult call_driver(Args... args) {
  static thread_local void* function = nullptr;
  constexpr unsigned oldest_driver = CUDA_VERSION / 1000 * 1000; // that this program runs on
  const cudaError_t status =
      function != nullptr
          ? cudaSuccess
          : cudaGetDriverEntryPointByVersion(Name.data(), &function, oldest_driver, 0);
  if (function == nullptr) {
    return status == cudaSuccess ? CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER : CUresult(status);
  }
  return reinterpret_cast<CUresult (*)(Args...)>(function)(args...);
}

template <std::array Name, class... Args>
constexpr auto driver_function(CUresult (* /*declared*/)(Args...)) {
  return &call_driver<Name, Args...>;
}

/// A function of the driver, to call or to give to sample::owner: SAMPLE_DRIVER(cuMemMap)(...)
#define SAMPLE_DRIVER(name) ::sample::driver_function<std::to_array(#name)>(decltype(&(name)){})

/// Makes a GPU the thread's current device until the end of the scope. cudaMalloc and other C calls
/// use that one, and so do CCCL's calls that name no device.
class current_device {
public:
  explicit current_device(cuda::device_ref device) {
    check(SAMPLE_DRIVER(cuCtxGetCurrent)(&context_));
    check(cudaGetDevice(&before_));
    check(cudaSetDevice(device.get()));
  }
  current_device(const current_device&) = delete;

  // A thread that had no context is said to be on GPU 0, and choosing that would make one there.
  ~current_device() {
    if (context_ != nullptr) {
      cudaSetDevice(before_);
    }
    SAMPLE_DRIVER(cuCtxSetCurrent)(context_);
  }

private:
  CUcontext context_ = nullptr;
  int before_ = 0;
};

} // namespace sample
