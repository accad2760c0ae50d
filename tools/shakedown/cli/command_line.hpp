#pragma once

namespace shakedown {

/// Does what the arguments say, and returns the exit code.
int run_command_line(int argc, const char* const* argv);

} // namespace shakedown
