cmake_minimum_required(VERSION 3.25)
project(call_latency LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(call_latency TOPIC basics ORDER 120 ALONE SECONDS 2
  REQUIRES memory_pools numa_pools
  METRICS allocate_and_free context event graph_launch launch launch_and_sync module_load small_copy
    start_up
  SUMMARY "Time the calls whose cost a driver release changes")
add_fatbin(kernel)

add_mistake(same_piece SUMMARY "Time one copy over and over, so that most of the data never moves"
  REPLACE "at += piece;" WITH ""
  GIVES mismatch SAYS "the small copies")
