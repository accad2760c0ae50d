// For a lesson of which only a part needs something. REQUIRES would skip all of it.
#pragma once

#include <sample/identity.hpp>

namespace sample {

/// Throws if the driver does not answer.
bool gpu_has(capability wanted, int ordinal);

} // namespace sample
