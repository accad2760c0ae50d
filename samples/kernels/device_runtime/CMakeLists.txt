cmake_minimum_required(VERSION 3.25)
project(device_runtime LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(device_runtime TOPIC kernels ORDER 1250
  REQUIRES memory_pools HOST_WAITS 1
  SUMMARY "Use printf, malloc, recursion and constant memory in a kernel")
# That the stack cannot be sized for a recursive kernel is the lesson.
target_compile_options(device_runtime PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--suppress-stack-size-warning>)

add_mistake(no_sync SUMMARY "Look for a kernel's output without a sync"
  REPLACE "stream.sync(); // the host prints" WITH "// the host prints"
  GIVES mismatch SAYS "the printed words")
