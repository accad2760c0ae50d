#pragma once

#include <sample/driver_function.cuh>

#include <cuda/devices>

namespace sample {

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
  current_device& operator=(const current_device&) = delete;

  // A thread that had no context is said to be on GPU 0, and choosing that would make one there.
  ~current_device() {
    if (context_ != nullptr) {
      cudaSetDevice(before_);
    }
    set_context_(context_);
  }

private:
  decltype(&cuCtxSetCurrent) set_context_ = SAMPLE_DRIVER(cuCtxSetCurrent);
  CUcontext context_ = nullptr;
  int before_ = 0;
};

} // namespace sample
