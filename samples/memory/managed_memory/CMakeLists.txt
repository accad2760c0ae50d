cmake_minimum_required(VERSION 3.25)
project(managed_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(managed_memory TOPIC memory ORDER 215
  REQUIRES managed_on_demand HOST_WAITS 3
  SUMMARY "One pointer for host and GPU, with advice and prefetching")

add_mistake(count_for_bytes SUMMARY "Give the prefetch a count of elements"
  REPLACE "range.size_bytes(), to," WITH "range.size(), to,"
  GIVES mismatch SAYS "the last prefetch")
