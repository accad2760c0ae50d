cmake_minimum_required(VERSION 3.25)
project(softmax LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(softmax TOPIC tuning ORDER 1315
  REQUIRES memory_pools
  METRICS best block_per_row copy in_registers online thread_per_row
  SUMMARY "Normalize rows: a block for each, CUB's block algorithms, and a single pass")

add_mistake(zero_padding SUMMARY "Fill the registers past the end of a row with 0"
  REPLACE "fill_n(&kept[i], width, float{masked});" WITH "fill_n(&kept[i], width, 0.0F);"
  GIVES mismatch SAYS "4\\. The row stays")

add_mistake(half_precision SUMMARY "Keep only 11 bits of the scale, as FP16 would"
  REPLACE "const float scale = 1 / sum;"
  WITH "const float scale = __uint_as_float(__float_as_uint(1 / sum) & ~0x1FFFU);"
  GIVES mismatch SAYS "2\\. A block")
