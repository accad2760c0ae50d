cmake_minimum_required(VERSION 3.25)
project(batched_copy LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(batched_copy TOPIC transfer ORDER 515 ALONE
  REQUIRES memory_pools numa_pools
  TRAITS host_fills_pool
  METRICS batch_per_piece kernel_per_piece loop_per_piece speedup
  SUMMARY "Move thousands of small pieces with a loop, one batch call or one kernel")

add_mistake(count_for_bytes SUMMARY "Give the batch its sizes in elements"
  REPLACE "sizes[i] = from[i].size_bytes();" WITH "sizes[i] = from[i].size();"
  GIVES mismatch SAYS "3\\. One cudaMemcpyBatchAsync")
