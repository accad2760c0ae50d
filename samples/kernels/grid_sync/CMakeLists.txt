cmake_minimum_required(VERSION 3.25)
project(grid_sync LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(grid_sync TOPIC kernels ORDER 1235
  REQUIRES memory_pools NEEDS "cooperative launch" TRAITS failing_calls
  SUMMARY "Size a cooperative launch by occupancy, and sync the whole grid")

add_mistake(block_sync SUMMARY "Sync the block where the whole grid must wait"
  REPLACE "grid.sync();" WITH "__syncthreads();"
  GIVES mismatch SAYS "the ring")
