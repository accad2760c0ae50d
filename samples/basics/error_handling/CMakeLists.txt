cmake_minimum_required(VERSION 3.25)
project(error_handling LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(error_handling TOPIC basics ORDER 115 ALONE_ON_GPU
  REQUIRES memory_pools shared_gpu
  TRAITS failing_calls child_faults
  SUMMARY "Thrown errors, the last error, and which errors a process can survive")

add_mistake(only_a_sync SUMMARY "Expect a sync to report a launch that was refused"
  REPLACE "cudaPeekAtLastError();" WITH "cudaStreamSynchronize(stream.get());"
  GIVES mismatch SAYS "it is refused too")
