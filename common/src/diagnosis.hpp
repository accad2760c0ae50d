// Turns what went wrong into evidence, a likely cause and a next action.
#pragma once

#include <sample/failure.hpp>

#include <exception>
#include <optional>
#include <string>

namespace sample {

/// What the driver says about itself.
struct driver_facts {
  std::string load_error{}; // empty if libcuda.so.1 was loaded
  std::string path{};
  int version{};    // 12040 for CUDA 12.4
  int init_error{}; // from cuInit
  int device_count{};
  std::optional<std::string> visible_devices{}; // CUDA_VISIBLE_DEVICES
};

/// Asks the driver directly. The runtime says "driver too old" when there is none, and CCCL says
/// "unknown error" or aborts.
driver_facts probe_driver();

/// Nothing if there is a GPU to use. No driver and no GPU are skips; a broken driver is an error.
std::optional<verdict> diagnose(const driver_facts& driver);

verdict explain_cuda_error(int error, const std::string& evidence);

verdict explain(const std::exception_ptr& thrown);

} // namespace sample
