cmake_minimum_required(VERSION 3.25)
project(roofline LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(roofline TOPIC tuning ORDER 1300
  REQUIRES memory_pools
  METRICS best blocks_of_32 blocks_of_64 blocks_of_128 blocks_of_256 blocks_of_512 blocks_of_1024
          divergent warps_alike steps_1 steps_2 steps_4 steps_8 steps_16 steps_32 steps_64 steps_128
          steps_256 steps_512 steps_1024 steps_2048
  SUMMARY "Time a kernel, choose its block size, and find whether memory or arithmetic limits it")

add_mistake(whole_blocks SUMMARY "Round the number of blocks down, which is right at round sizes"
  REPLACE "cuda::ceil_div(fours, how.threads)" WITH "fours / how.threads"
  GIVES mismatch SAYS "the counts")
