// The runner's own questions to the CUDA runtime.
#pragma once

#include <cstdint>
#include <optional>

namespace sample {

/// The free bytes of the GPU `current`, or the least of any GPU. `current` stays the current
/// device.
std::uint64_t free_device_memory(int current, bool on_every_device);

/// The ordinal of the GPU that holds `pointer`; nothing if it is not device memory.
std::optional<int> device_of(const void* pointer);

} // namespace sample
