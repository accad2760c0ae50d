cmake_minimum_required(VERSION 3.25)
project(memory_ordering LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(memory_ordering TOPIC kernels ORDER 1215 ALONE_ON_GPU
  REQUIRES memory_pools pinned_pools NEEDS "cooperative launch" TRAITS host_fills_pool
  INSTRUCTIONS 75 ld.acquire.gpu st.release.gpu ld.acquire.sys st.release.sys
  SUMMARY "Hand data to another block, and to the host, with release and acquire")

add_mistake(relaxed_load SUMMARY "Wait for the flag with a relaxed load"
  REPLACE "cuda::memory_order_acquire" WITH "cuda::memory_order_relaxed"
  GIVES mismatch SAYS "the fresh words")
