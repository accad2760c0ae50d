// nvJitLink, opened at run time. A program that links it needs none of this but the check.
#pragma once

#include <bench/shared_library.hpp>

#include <nvJitLink.h>

#include <string>

#define JIT_LINK(name) SAMPLE_FUNCTION(jit_link, name)

/// With the linker's log, if there is a linker.
inline void check(void* jit_link, nvJitLinkHandle linker, nvJitLinkResult status) {
  if (status == NVJITLINK_SUCCESS) {
    return;
  }
  std::string log;
  if (std::size_t size = 0; JIT_LINK(nvJitLinkGetErrorLogSize)(linker, &size) == 0 && size > 0) {
    log.resize(size + 1);
    JIT_LINK(nvJitLinkGetErrorLog)(linker, log.data());
  }
  throw sample::failure{"compile_error", sample::format("nvJitLink failed with error {}. {}",
                                                        static_cast<int>(status), log.c_str())};
}

/// Skips the sample unless nvJitLink is there, and can read this nvcc's code and write the GPU's.
inline void* open_jit_link(const sample::context& run, const std::string& target) {
  void* jit_link =
      bench::open_library(run, sample::format("libnvJitLink.so.{}", CUDART_VERSION / 1000));
  unsigned major = 0;
  unsigned minor = 0;
  check(jit_link, nullptr, JIT_LINK(nvJitLinkVersion)(&major, &minor));
  run.require((1000 * major) + (10 * minor) >= CUDART_VERSION,
              "an nvJitLink that is as new as nvcc", sample::format("{}.{}", major, minor));

  const char* option = target.c_str();
  nvJitLinkHandle trial = nullptr;
  const nvJitLinkResult status = JIT_LINK(nvJitLinkCreate)(&trial, 1, &option);
  JIT_LINK(nvJitLinkDestroy)(&trial);
  run.require(status != NVJITLINK_ERROR_UNRECOGNIZED_ARCH, "an nvJitLink that knows " + target,
              "an older one");
  return jit_link;
}
