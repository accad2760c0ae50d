// The doctor's questions. Any of them can hang with the driver, so each runs in a process of its
// own and tells every fact as soon as it has it.
#pragma once

#include <functional>
#include <string>

namespace shakedown {

using teller = std::function<void(const std::string& name, const std::string& value)>;

/// Tells "driver.*", "gpu.N.*" by CUDA's ordinal, and common's diagnosis as "problem.*".
void probe_cuda(const teller& tell);

/// Tells "version", "gpu.N.*" by NVML's index, and "error" if it cannot start.
void probe_nvml(const teller& tell);

/// Tells what the process knows of itself, and what /proc, /sys and /dev under `root` say.
void probe_system(const teller& tell, const std::string& root);

} // namespace shakedown
