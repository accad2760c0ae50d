#pragma once

#include "cli/settings.hpp"

#include <string>

namespace shakedown {

/// Checks every key, whichever command it is for. Throws a refusal that names the file and the key.
settings read_config(const std::string& path);

} // namespace shakedown
