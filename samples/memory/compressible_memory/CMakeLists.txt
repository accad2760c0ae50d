cmake_minimum_required(VERSION 3.25)
project(compressible_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(compressible_memory TOPIC memory ORDER 237
  REQUIRES virtual_memory NEEDS "compressible memory"
  SUMMARY "Allocate memory that the GPU compresses by itself, to save bandwidth")

add_mistake(any_size SUMMARY "Ask for just the bytes that the data needs"
  REPLACE "cuda::round_up(count * sizeof(unsigned), step)" WITH "count * sizeof(unsigned)"
  GIVES error SAYS "InvalidValue")
