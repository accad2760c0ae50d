cmake_minimum_required(VERSION 3.25)
project(unified_addressing LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(unified_addressing TOPIC memory ORDER 205
  REQUIRES unified_addressing memory_pools pinned_pools managed_on_demand
  SUMMARY "Ask where a pointer lives, copy without a direction, read host memory in a kernel")

add_mistake(default_stream SUMMARY "Pass the default stream to copy_bytes"
  REPLACE "copy_bytes(stream, pageable," WITH "copy_bytes(cudaStream_t{}, pageable,"
  GIVES error SAYS "invalid argument")

add_mistake(destination_first SUMMARY "Give copy_bytes its destination first, as cudaMemcpy takes it"
  REPLACE "stream, first.span(), managed," WITH "stream, managed, first.span(),"
  GIVES error SAYS "too small")
