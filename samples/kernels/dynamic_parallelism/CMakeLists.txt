cmake_minimum_required(VERSION 3.25)
project(dynamic_parallelism LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(dynamic_parallelism TOPIC kernels ORDER 1255
  REQUIRES memory_pools no_mps TRAITS device_launches
  SUMMARY "Launch child kernels from a kernel, and a tail launch after them")
# A launch from the device needs relocatable code, and the device runtime.
set_target_properties(dynamic_parallelism PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_mistake(no_tail SUMMARY "Launch the sum like a child, as if the children were done"
  REPLACE "cudaStreamTailLaunch" WITH "cudaStreamFireAndForget"
  GIVES mismatch SAYS "the sums of the subtrees")
