cmake_minimum_required(VERSION 3.25)
project(pinned_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(pinned_memory TOPIC memory ORDER 210
  REQUIRES memory_pools pinned_pools host_register host_mapping HOST_WAITS 3
  SUMMARY "Allocate pinned host memory, pin your own, and map it into a kernel")

add_mistake(registered_twice SUMMARY "Pin the same memory twice"
  REPLACE "auto registration = pin(ours);"
  WITH "auto registration = pin(ours);\nauto again = pin(ours);"
  GIVES error SAYS "712")
