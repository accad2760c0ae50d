// Runs a lesson under the contract in docs/samples.md: flags, watchdog, verdict, exit code, JSON.
#pragma once

#include <core/gpu.hpp>
#include <runner/identity.hpp>

namespace runner {

/// Runs sample::this_program, and returns the exit code. A process calls it once. `start` is called
/// once the options are known to be good.
int run_program(int argc, char** argv, const identity& who, core::gpu (*start)(int ordinal));

} // namespace runner
