cmake_minimum_required(VERSION 3.25)
project(thread_groups LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(thread_groups TOPIC kernels ORDER 1207
  REQUIRES memory_pools
  SUMMARY "Name groups of threads with cooperative groups: tiles, partitions, reduce and scan")

add_mistake(own_start SUMMARY "Use the first thread's place without passing it to the others"
  REPLACE "keeping.shfl(start, 0)" WITH "start"
  GIVES mismatch SAYS "4\\. The threads that")
