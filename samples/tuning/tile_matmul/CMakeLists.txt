cmake_minimum_required(VERSION 3.25)
project(tile_matmul LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(tile_matmul TOPIC tuning ORDER 1335 ARCHITECTURE 80 MIN_TOOLKIT 13.3
  REQUIRES memory_pools
  METRICS aligned best large_tiles small_tiles
  SUMMARY "Write the same product in CUDA Tile C++, and let the compiler tune it")
target_compile_options(tile_matmul PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--enable-tile>)

add_mistake(whole_slices SUMMARY "Round the number of slices down, which is right at round sizes"
  REPLACE "(k + depth - 1) / depth" WITH "k / depth"
  GIVES mismatch SAYS "product")
