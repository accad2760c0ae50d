#pragma once

#include <stdexcept>

namespace shakedown {

/// Bad usage, or a file that cannot be used: exit code 2. The message names the culprit.
struct refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace shakedown
