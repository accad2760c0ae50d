cmake_minimum_required(VERSION 3.25)
project(unified_addressing LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(unified_addressing TOPIC memory
  NEEDS "unified addressing" "memory pools" "pinned memory pools" "managed memory pools"
  SUMMARY "Ask where a pointer lives, copy without a direction, read host memory in a kernel")
