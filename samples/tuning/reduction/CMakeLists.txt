cmake_minimum_required(VERSION 3.25)
project(reduction LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(reduction TOPIC tuning ORDER 1305
  REQUIRES memory_pools
  METRICS atomics best cub many_each shared_tree shuffles wide_loads
  SUMMARY "Sum an array: atomics, shared memory, shuffles and wide loads")

add_mistake(lockstep SUMMARY "Leave out the barrier once a single warp is left"
  REPLACE "    __syncthreads();\n    if (threadIdx.x < half) {"
  WITH "    if (half >= 16) {\n      __syncthreads();\n    }\n    if (threadIdx.x < half) {"
  GIVES racecheck SAYS "shared_tree" ARGS --size 4099)
