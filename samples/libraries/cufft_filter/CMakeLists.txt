cmake_minimum_required(VERSION 3.25)
project(cufft_filter LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(cufft_filter TOPIC libraries ORDER 1405
  REQUIRES memory_pools
  HEADER cufft.h NEEDS "cuFFT"
  SUMMARY "Filter a signal with cuFFT: a plan on your stream, a workspace from your pool, in a graph")
# So that it finds the toolkit's copy where the loader would not look.
set_target_properties(cufft_filter PROPERTIES BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")

add_mistake(wraps_round SUMMARY "Leave no room for the filter's tail, which most lengths forgive"
  REPLACE "std::bit_ceil(samples + taps.size() - 1)" WITH "std::bit_ceil(samples)"
  GIVES mismatch SAYS "the filtered signal" ARGS --size 4096)
