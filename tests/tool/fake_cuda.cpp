// A libcuda.so.1 that answers the doctor. Every byte of a GPU's UUID is its ordinal.
#include "fake_settings.hpp"

#include <cuda.h>

#include <cstdio>

using fake::setting;

CUresult cuDriverGetVersion(int* driverVersion) {
  *driverVersion = setting("FAKE_VERSION", 13000);
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned /*flags*/) {
  if (setting("FAKE_QUIET", 0) == 0) {
    std::puts("a driver that chatters");
    std::fflush(stdout);
  }
  return static_cast<CUresult>(fake::start("FAKE_INIT"));
}

CUresult cuDeviceGetCount(int* count) {
  *count = setting("FAKE_DEVICES", 1);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int len, CUdevice /*device*/) {
  std::snprintf(name, static_cast<std::size_t>(len), "%s", fake::gpu_name());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice dev) {
  std::memset(uuid, dev, sizeof *uuid);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* pi, CUdevice_attribute attrib, CUdevice /*device*/) {
  const int architecture = setting("FAKE_ARCHITECTURE", 90);
  const bool major = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  *pi = major ? architecture / 10 : architecture % 10;
  return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int* canAccessPeer, CUdevice /*device*/, CUdevice /*peer*/) {
  *canAccessPeer = setting("FAKE_PEERS", 1);
  return CUDA_SUCCESS;
}
