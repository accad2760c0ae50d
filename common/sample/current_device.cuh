#pragma once

#include <sample/check.cuh>

#include <cuda/devices>

namespace sample {

/// Makes a GPU the thread's current device until the end of the scope. cudaMalloc and other C calls
/// use that one, and so do CCCL's calls that name no device.
class current_device {
public:
  explicit current_device(cuda::device_ref device) {
    check(cudaGetDevice(&before_));
    check(cudaSetDevice(device.get()));
  }
  current_device(const current_device&) = delete;
  current_device& operator=(const current_device&) = delete;
  ~current_device() { cudaSetDevice(before_); }

private:
  int before_ = 0;
};

} // namespace sample
