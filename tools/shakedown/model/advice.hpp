#pragma once

#include "model/model.hpp"

#include <core/code.hpp>

#include <string>
#include <vector>

namespace shakedown {

using core::code;

/// `reason` is what happened, with the evidence. The table of codes gives the rest.
finding advise(code which, std::string reason);

/// The same, of one GPU.
finding advise(code which, int ordinal, std::string reason);

bool any_with(const findings& found, code which);

/// The first row of each code that is a warning.
std::vector<const core::code_row*> warning_rows();

/// What the table says of a finding that came from a file or from another process.
bool is_setup_mistake(const finding& told);

} // namespace shakedown
