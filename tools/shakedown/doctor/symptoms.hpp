// What the doctor makes of the facts.
#pragma once

#include "model/catalog.hpp"
#include "model/model.hpp"

#include <string>
#include <vector>

namespace shakedown {

/// What may explain a driver that did not start. Sandboxes and WSL show all of this while CUDA
/// works, so it means nothing otherwise.
std::vector<finding> install_symptoms(const run_record& run);

std::vector<finding> system_symptoms(const run_record& run);

std::vector<finding> gpu_symptoms(const gpu& device, const std::string& called);

/// Of the GPUs that NVML sees and CUDA does not.
std::vector<finding> unseen_gpu_symptoms(const run_record& run);

/// Whether the samples hold code that this GPU and driver can run.
std::vector<finding> build_symptoms(const catalog& build, const run_record& run, int ordinal);

} // namespace shakedown
