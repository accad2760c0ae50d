#include <runner/gpu.hpp>

#include <bench/hooks.hpp>
#include <core/code.hpp>
#include <core/driver.hpp>
#include <core/format.hpp>
#include <core/text.hpp>
#include <runner/requirements.hpp>
#include <runner/runner.hpp>

#include <algorithm>
#include <chrono>
#include <cuda_runtime_api.h>
#include <limits>
#include <string>
#include <string_view>

namespace runner {
namespace {

std::string failed(std::string_view call, cudaError_t error) {
  return core::format("{} failed with error {} ({})", call, static_cast<int>(error),
                      cudaGetErrorName(error));
}

void check(cudaError_t error, std::string_view call) {
  if (error != cudaSuccess) {
    throw core::failure{core::verdict_of(core::code::of_cuda_error(error), failed(call, error))};
  }
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

} // namespace

int run_on_gpu(int argc, char** argv, const identity& who) {
  return run_program(argc, argv, who, start_gpu);
}

core::gpu start_gpu(int ordinal) {
  const auto began = std::chrono::steady_clock::now();
  const core::driver_facts driver = core::probe_driver();
  bench::hooks.driver_seconds = seconds_since(began);
  if (const auto problem = core::diagnose(driver)) {
    throw core::failure{*problem};
  }
  if (ordinal >= driver.device_count) {
    throw core::failure{core::verdict_of(
        "usage:device", core::format("--device: there is no GPU {}; this process sees {}", ordinal,
                                     driver.device_count))};
  }
  check(cudaSetDevice(ordinal), "cudaSetDevice");
  bench::hooks.context_seconds = seconds_since(began) - bench::hooks.driver_seconds;
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, ordinal), "cudaGetDeviceProperties");
  const int compute_capability = (device.major * 10) + device.minor;

  std::string built_for;
  for (const int architecture : sample::this_program.architectures) {
    built_for += core::format(" sm_{}", architecture / 10);
  }
  cudaFuncAttributes loaded{};
  const cudaError_t status = cudaFuncGetAttributes(&loaded, sample::this_program.kernel);
  if (status != cudaSuccess && compute_capability < core::oldest_architecture) {
    throw core::failure{core::verdict_of(
        "no_kernel_image:old_gpu", core::format("{} is sm_{}", device.name, compute_capability))};
  }
  if (status == cudaErrorNoKernelImageForDevice && !core::forced_jit().empty()) {
    throw core::failure{
        core::verdict_of("no_kernel_image:forced_jit",
                         core::forced_jit() + " is set, and this build has no PTX for the GPU")};
  }
  const std::string loading = core::format("loading a kernel built for{} on {} (sm_{})", built_for,
                                           device.name, compute_capability);
  if (status == cudaErrorJitCompilerNotFound) { // which native code would not have needed
    throw core::failure{core::verdict_of("no_jit_compiler", failed(loading, status))};
  }
  check(status, loading);
  return {ordinal, device.name, core::uuid_text(device.uuid.bytes), loaded.ptxVersion};
}

std::uint64_t free_device_memory(int current, bool on_every_device) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (ordinal == current || (on_every_device && !is_mig_instance(ordinal))) {
      std::size_t free = 0;
      std::size_t total = 0;
      check(cudaSetDevice(ordinal), core::format("cudaSetDevice({})", ordinal));
      check(cudaMemGetInfo(&free, &total), core::format("cudaMemGetInfo on GPU {}", ordinal));
      cudaFuncAttributes loaded{};
      if (ordinal != current && cudaFuncGetAttributes(&loaded, sample::this_program.kernel) ==
                                    cudaErrorNoKernelImageForDevice) {
        cudaGetLastError(); // it will be left out
      } else {
        least = std::min(least, free);
      }
    }
  }
  check(cudaSetDevice(current), "cudaSetDevice");
  return least;
}

} // namespace runner
