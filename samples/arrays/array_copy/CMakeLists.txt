cmake_minimum_required(VERSION 3.25)
project(array_copy LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(array_copy TOPIC arrays ORDER 1000
  NEEDS "an array as large as --size"
  SUMMARY "Copy between host memory, device memory and CUDA arrays, with offsets")

add_mistake(extent_in_bytes SUMMARY "Give the extent of an array copy in bytes"
  REPLACE "{side, side, 1}" WITH "{side * sizeof(unsigned), side, 1}"
  GIVES error SAYS "invalid argument")
