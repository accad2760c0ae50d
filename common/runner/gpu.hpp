// The runner's own questions to the CUDA runtime.
#pragma once

#include <core/gpu.hpp>

#include <cstdint>

namespace runner {

/// The free bytes of the GPU `current`, or the least of any GPU. `current` stays the current
/// device.
std::uint64_t free_device_memory(int current, bool on_every_device);

/// Starts the driver and makes the GPU current, or throws the diagnosis.
core::gpu start_gpu(int ordinal);

} // namespace runner
