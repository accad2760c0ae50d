#include "gpu.hpp"

#include "diagnosis.hpp"

#include <sample/runner.hpp>

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>

namespace sample {
namespace {

void check(cudaError_t error, std::string_view call) {
  if (error != cudaSuccess) {
    throw failure{
        explain_cuda_error(error, fmt::format("{} failed with error {} ({})", call,
                                              static_cast<int>(error), cudaGetErrorName(error)))};
  }
}

// The form that nvidia-smi prints and CUDA_VISIBLE_DEVICES takes.
std::string to_string(const cudaUUID_t& uuid) {
  std::string text = "GPU-";
  int position = 0;
  for (const char byte : uuid.bytes) {
    const bool dash = position == 4 || position == 6 || position == 8 || position == 10;
    text += fmt::format("{}{:02x}", dash ? "-" : "", static_cast<unsigned char>(byte));
    ++position;
  }
  return text;
}

} // namespace

gpu start_gpu(int ordinal, const void* kernel, std::span<const int> architectures) {
  const driver_facts driver = probe_driver();
  if (const auto problem = diagnose(driver)) {
    throw failure{*problem};
  }
  if (ordinal >= driver.device_count) {
    throw failure{{status::usage, "usage",
                   fmt::format("--device: there is no GPU {}; this process sees {}", ordinal,
                               driver.device_count),
                   "GPUs are numbered from 0, among those that CUDA_VISIBLE_DEVICES leaves.",
                   "Run device_query to list them."}};
  }
  check(cudaSetDevice(ordinal), "cudaSetDevice");
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, ordinal), "cudaGetDeviceProperties");
  const int compute_capability = (device.major * 10) + device.minor;

  std::string built_for;
  for (const int architecture : architectures) {
    built_for += fmt::format(" sm_{}", architecture / 10);
  }
  cudaFuncAttributes code{};
  check(cudaFuncGetAttributes(&code, kernel),
        fmt::format("loading a kernel built for{} on {} (sm_{})", built_for, device.name,
                    compute_capability));
  return {ordinal, device.name, to_string(device.uuid), code.ptxVersion};
}

std::uint64_t free_device_memory(int current, bool on_every_device) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (on_every_device || ordinal == current) {
      std::size_t free = 0;
      std::size_t total = 0;
      check(cudaSetDevice(ordinal), "cudaSetDevice");
      check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
      least = std::min(least, free);
    }
  }
  check(cudaSetDevice(current), "cudaSetDevice");
  return least;
}

std::optional<int> device_of(const void* pointer) {
  cudaPointerAttributes where{};
  check(cudaPointerGetAttributes(&where, pointer), "cudaPointerGetAttributes");
  return where.type == cudaMemoryTypeDevice ? std::optional{where.device} : std::nullopt;
}

} // namespace sample
