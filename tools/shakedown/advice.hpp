// The cause and the next action for each code of the tool's own.
#pragma once

#include "model.hpp"

#include <string>
#include <string_view>

namespace shakedown {

/// `reason` is what happened, with the evidence.
finding advise(std::string_view code, std::string reason);

/// The same from common's advice, for a fault that a sample would meet as this CUDA error.
finding advise_as_cuda(int error, const std::string& reason, const std::string& blame);

} // namespace shakedown
