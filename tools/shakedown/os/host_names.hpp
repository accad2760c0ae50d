// This machine's name, and the names of files that hold it.
#pragma once

#include <string>
#include <string_view>

namespace shakedown {

std::string host_name();

/// In a file name, %h is the host name, %r is the MPI or Slurm rank and %% is a percent sign.
std::string expand_name(std::string_view pattern);

} // namespace shakedown
