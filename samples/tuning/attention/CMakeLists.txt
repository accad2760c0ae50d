cmake_minimum_required(VERSION 3.25)
project(attention LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(attention TOPIC tuning ORDER 1330 ARCHITECTURE 80 SPECIFIC_TO 90
  REQUIRES memory_pools
  METRICS best fused hopper overlapped unfused
  SUMMARY "Fuse two matrix products with an online softmax, as FlashAttention does")

add_mistake(unmasked SUMMARY "Trust that keys of zeros, past the end, get no weight"
  FILE 3_fused.cuh
  REPLACE "if (keys_left < 2 * Count) {" WITH "if (false) {"
  GIVES mismatch SAYS "2\\. One kernel")
