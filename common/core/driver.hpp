// Asks the driver directly whether it works. The runtime says "driver too old" when there is none,
// and CCCL says "unknown error" or aborts.
#pragma once

#include <core/verdict.hpp>

#include <optional>
#include <string>

namespace core {

/// What the driver says about itself.
struct driver_facts {
  std::string load_error{}; // empty if libcuda.so.1 was loaded
  std::string path{};
  int version{};    // 12040 for CUDA 12.4
  int init_error{}; // from cuInit
  std::string init_error_name{};
  int device_count{};
  std::optional<std::string> visible_devices{}; // CUDA_VISIBLE_DEVICES
};

/// A function of libcuda.so.1. If that or the function is missing, it is null and dlerror says why.
void* driver_symbol(const char* name);

/// Returns the driver's status. `Function` is a type from cuda.h, so that the compiler checks the
/// arguments.
template <class Function, class... Args>
int call_driver(const char* name, Args... args) {
  constexpr int not_found = 500;
  auto* function = reinterpret_cast<Function*>(driver_symbol(name));
  return function == nullptr ? not_found : function(args...);
}

driver_facts probe_driver();

/// Either is empty if the driver does not tell it.
struct gpu_uuids {
  std::string own;
  std::string board;

  [[nodiscard]] bool is_instance() const { return !own.empty() && !board.empty() && own != board; }
};

/// `device` is a CUdevice. The two differ for a MIG instance.
gpu_uuids read_uuids(int device);

/// CUDA 13 builds for nothing older.
inline constexpr int oldest_architecture = 75;

/// "CUDA_FORCE_PTX_JIT=1", if that or its like forbids the driver to load native code; or nothing.
std::string forced_jit();

/// "CUDA_DISABLE_PTX_JIT=1", if that or its like forbids the driver to compile PTX; or nothing.
std::string disabled_jit();

/// Nothing if there is a GPU to use. No driver and no GPU are skips; a broken driver is an error.
std::optional<verdict> diagnose(const driver_facts& driver);

} // namespace core
