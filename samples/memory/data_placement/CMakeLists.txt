cmake_minimum_required(VERSION 3.25)
project(data_placement LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(data_placement TOPIC memory
  NEEDS "memory pools" "pinned memory pools" "managed memory pools"
  SUMMARY "Allocate, share and copy data wherever a run-time descriptor says it lives")
