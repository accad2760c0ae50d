#pragma once

#include <sample/context.hpp>
#include <sample/identity.hpp>

namespace sample {

/// Skips the sample if its GPU, or for EVERY_GPU any GPU, lacks something that REQUIRES names.
void check_requirements(const context& run, const identity& who);

} // namespace sample
