cmake_minimum_required(VERSION 3.25)
project(matmul_fp32 LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(matmul_fp32 TOPIC tuning ORDER 1320
  REQUIRES memory_pools
  METRICS best coalesced direct register_tiles shared_tiles two_buffers wide_loads
  SUMMARY "Multiply matrices: coalescing, shared tiles, register tiles and double buffering")

add_mistake(one_barrier SUMMARY "Wait for the tiles to be filled, but not for them to be used"
  FILE 2_shared_tiles.cuh
  REPLACE "__syncthreads(); // all have done with them" WITH ""
  GIVES racecheck SAYS "from_shared_tiles" ARGS --size 4099)
