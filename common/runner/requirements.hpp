#pragma once

#include <runner/session.hpp>

namespace runner {

/// Skips the sample if its GPU, or for EVERY_GPU any GPU, lacks something that REQUIRES names.
void check_requirements(session& run);

/// Whether a device is only a part of a GPU. CUDA promises little about traffic between such
/// devices, and a node may have 56 of them.
bool is_mig_instance(int ordinal);

bool is_confidential();

/// Skips on a GPU that is known to be too old, for which the sample has no code to start it with.
void check_architecture(int ordinal, const identity& who);

} // namespace runner
