cmake_minimum_required(VERSION 3.25)
project(prefix_sum LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(prefix_sum TOPIC tuning ORDER 1310
  REQUIRES memory_pools
  METRICS best cub doubling large_tiles one_pass three_passes
  SUMMARY "Scan an array: in a warp, in a block, in three passes and in one")

add_mistake(looks_too_far SUMMARY "Add all 32 notices, even those before a total so far"
  FILE 4_one_pass.cuh
  REPLACE "warp_scan(seen.value), last_lane);" WITH "warp_scan(seen.value), 31);"
  GIVES mismatch SAYS "4\\. One pass" ARGS --size 64MiB)
