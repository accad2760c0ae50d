cmake_minimum_required(VERSION 3.25)
project(primary_context LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(primary_context TOPIC driver ORDER 1100
  SUMMARY "Start, share and reset the context that CCCL, the runtime and the driver API use")

add_mistake(count_for_bytes SUMMARY "Give the driver's fill a count of elements"
  REPLACE "sample::poison, bytes," WITH "sample::poison, words.size(),"
  GIVES mismatch SAYS "the guard")
