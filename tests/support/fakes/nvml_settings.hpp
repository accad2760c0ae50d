// The fake libnvidia-ml.so.1 lists the GPUs in the opposite order to CUDA's. A setting such as
// FAKE_WIDTH applies to CUDA's GPU 0, or to GPU FAKE_ON. ALL_WIDTH is for the others too.
#pragma once

#include "settings.hpp"

#include <nvml.h>

#include <string>

struct nvmlDevice_st {
  int ordinal;
};

namespace fake {

/// A setting of this means "not supported".
inline constexpr int unsupported = -1;

inline bool is_chosen(nvmlDevice_t gpu) {
  return gpu->ordinal == setting("FAKE_ON", 0);
}

inline int value_for(nvmlDevice_t gpu, const std::string& name, int healthy) {
  const int usual = setting(("ALL_" + name).c_str(), healthy);
  return is_chosen(gpu) ? setting(("FAKE_" + name).c_str(), usual) : usual;
}

template <class T>
nvmlReturn_t answer(nvmlDevice_t gpu, T* out, const std::string& name, int healthy, int scale = 1) {
  const int value = value_for(gpu, name, healthy);
  if (value == unsupported) {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  const int scaled = value * scale;
  *out = static_cast<T>(scaled);
  return static_cast<nvmlReturn_t>(value_for(gpu, "QUERY_ERROR", 0));
}

} // namespace fake
