// STF calls the driver directly, so a program that uses it would normally link libcuda, and could
// not even start where there is no driver. These stand in for those functions, and find them on
// first use. Your own program can link CUDA::cuda_driver, and leave this file out.
#define CUDA_ENABLE_DEPRECATED // or naming such a function would be a warning

#include <sample/harness.hpp>

#include <cuda.h>

#include <dlfcn.h>

#include <exception>

namespace {

// The runner has found the driver by the time that the lesson begins.
template <class Function>
Function* find(const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol));
}

} // namespace

// late_driver.cmake lists every function of cuda.h, so that no release of STF can need another.
#define FORWARD(function, parameters, arguments)                                                   \
  CUresult function parameters {                                                                   \
    static auto* const real = find<decltype(function)>(#function);                                 \
    return real == nullptr ? CUDA_ERROR_NOT_FOUND : real arguments;                                \
  }
#include "driver_functions.inc"

// When a call fails, STF prints the error and aborts. The linker sends that here, and the runner
// gives its verdict on the exception that was in flight.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses the name
extern "C" [[noreturn]] void __wrap_abort() try {
  throw sample::failure{"cuda_error", "STF gave up; standard error has its reason"};
} catch (...) {
  std::terminate();
}
