cmake_minimum_required(VERSION 3.25)
project(virtual_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(virtual_memory TOPIC memory
  NEEDS "virtual memory management"
  SUMMARY "A device buffer that grows without moving")
