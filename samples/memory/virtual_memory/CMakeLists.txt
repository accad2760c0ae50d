cmake_minimum_required(VERSION 3.25)
project(virtual_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(virtual_memory TOPIC memory ORDER 230
  REQUIRES virtual_memory
  SUMMARY "A device buffer that grows without moving")

add_mistake(odd_size SUMMARY "Ask for a size that is no multiple of the granularity"
  REPLACE "cuda::round_up(at_least, step_)" WITH "at_least"
  GIVES error SAYS "invalid argument|error 1")
