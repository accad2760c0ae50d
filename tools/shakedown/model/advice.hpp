#pragma once

#include "model/model.hpp"

#include <sample/code.hpp>

#include <string>

namespace shakedown {

using sample::code;

/// `reason` is what happened, with the evidence. The table of codes gives the rest.
finding advise(code which, std::string reason);

} // namespace shakedown
