// NVRTC, opened at run time. A program that links it needs none of this but the check.
#pragma once

#include <bench/shared_library.hpp>

#include <nvrtc.h>

#include <algorithm>
#include <string>
#include <vector>

#define NVRTC(name) SAMPLE_FUNCTION(nvrtc, name)

inline void check(nvrtcResult status, const std::string& log = "") {
  if (status != NVRTC_SUCCESS) {
    throw sample::failure{"compile_error", sample::format("NVRTC failed with error {}. {}",
                                                          static_cast<int>(status), log)};
  }
}

/// As cudaDriverGetVersion counts: 13020 is 13.2.
inline int version_of(void* nvrtc) {
  int major = 0;
  int minor = 0;
  check(NVRTC(nvrtcVersion)(&major, &minor));
  return (1000 * major) + (10 * minor);
}

/// Skips the sample unless NVRTC is there, and is new enough to know the GPU.
inline void* open_nvrtc(const sample::context& run, int architecture) {
  void* nvrtc = bench::open_library(run, sample::format("libnvrtc.so.{}", CUDART_VERSION / 1000));
  int count = 0;
  check(NVRTC(nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> known(static_cast<std::size_t>(count));
  check(NVRTC(nvrtcGetSupportedArchs)(known.data()));
  run.require(std::ranges::count(known, architecture) > 0,
              sample::format("an NVRTC that knows sm_{}", architecture), "an older one");
  return nvrtc;
}

/// Each of a program's outputs has one function for its size, and one for its bytes.
template <class Size, class Bytes>
std::string output_of(nvrtcProgram program, Size* get_size, Bytes* get_bytes) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  check(get_bytes(program, bytes.data()));
  return bytes;
}
