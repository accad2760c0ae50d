cmake_minimum_required(VERSION 3.25)
project(shared_transpose LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(shared_transpose TOPIC kernels ORDER 1200 ALONE_ON_GPU SECONDS 2
  REQUIRES memory_pools
  METRICS direct direct_of_copy padded padded_of_copy tiled tiled_of_copy
  SUMMARY "Coalesce a transpose through shared memory, without bank conflicts")

add_mistake(no_barrier SUMMARY "Read the tile without waiting for the threads that fill it"
  REPLACE "__syncthreads();" WITH ""
  GIVES mismatch SAYS "the transpose")
