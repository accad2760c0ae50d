#pragma once

#include <sys/types.h>

namespace core {

/// As fork(), but the new process begins with every signal blocked. On a busy machine it may first
/// run long after it was made, and a signal to its group must wait until it has chosen what to do
/// with one. Throws a std::system_error.
pid_t fork_with_signals_blocked();

} // namespace core
