cmake_minimum_required(VERSION 3.25)
project(virtual_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(virtual_memory TOPIC memory ORDER 270
  REQUIRES virtual_memory
  SUMMARY "A device buffer that grows without moving")
