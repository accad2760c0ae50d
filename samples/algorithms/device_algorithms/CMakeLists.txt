cmake_minimum_required(VERSION 3.25)
project(device_algorithms LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(device_algorithms TOPIC algorithms ORDER 700
  REQUIRES memory_pools
  SUMMARY "Sort, scan and select with CUB, on a stream and a pool")

add_mistake(one_call SUMMARY "Call the algorithm only once, with no scratch"
  REPLACE "check(call(scratch.data(), bytes));" WITH ""
  GIVES mismatch SAYS "the sorted keys")
