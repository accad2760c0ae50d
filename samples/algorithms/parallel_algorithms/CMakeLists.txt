cmake_minimum_required(VERSION 3.25)
project(parallel_algorithms LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(parallel_algorithms TOPIC algorithms ORDER 702 MIN_CCCL 3.4
  REQUIRES memory_pools
  TRAITS cub_transform
  SUMMARY "Run the standard algorithms on a GPU, call CUB in one step, and find the top k")

add_mistake(sorted_top SUMMARY "Expect the top k to come in order"
  REPLACE "greatest(stream, pool, scores, unordered);\n  descending(stream, pool, unordered, best);"
  WITH "greatest(stream, pool, scores, best);"
  GIVES mismatch SAYS "the greatest")
