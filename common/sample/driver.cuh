// What a lesson on the driver API includes.
#pragma once

#include <sample/driver_function.cuh>
#include <sample/sample.cuh>

namespace sample {

/// For an attribute that the runtime has no name for.
inline int driver_attribute(cuda::device_ref device, CUdevice_attribute which) {
  int value = 0;
  check(driver_function<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute")(&value, which,
                                                                                device.get()));
  return value;
}

} // namespace sample
