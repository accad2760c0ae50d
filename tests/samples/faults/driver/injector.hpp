// Counts operations, traces them, and decides which one meets a fault.
#pragma once

#include "../protocol.hpp"

#include <cuda.h>

#include <cstdint>
#include <string>

namespace fault {

struct call {
  kind type{};
  const char* function{};
  CUstream stream{};
  const void* event{}; // or the value or semaphore that stands for one
  std::size_t node{};  // tells apart the nodes of a graph, which share a call stack
};

/// Returns what the caller must do to the operation. A stall, a kill or a hold is done here.
action begin(const call& next);

/// What begin last returned on this thread.
action last_action();

/// The code for action::error.
CUresult injected_error();

/// For an operation that can only be dropped or fail.
template <class Run>
CUresult intercept(const call& next, const Run& run) {
  switch (begin(next)) {
  case action::drop:
    return CUDA_SUCCESS;
  case action::error:
    return injected_error();
  default:
    return run();
  }
}

/// The stream of an asynchronous call, or the default stream for its blocking twin.
inline CUstream stream_or_default(CUstream stream = nullptr) {
  return stream;
}

void say(const std::string& line);

/// For a mistake in the test itself, which must never look like a fault that was caught.
[[noreturn]] void give_up(const std::string& why);

/// Gives up unless one of the injector's own driver calls succeeded.
void must(CUresult status);

} // namespace fault
