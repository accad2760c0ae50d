cmake_minimum_required(VERSION 3.25)
project(memory_sweep LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(memory_sweep TOPIC memory ORDER 240 ALONE_ON_GPU
  HOST_WAITS 2
  METRICS bus_limit coverage read write
  SUMMARY "Write and check most of the GPU's memory, and report any bad address")

add_mistake(no_sync SUMMARY "Read the reports before the kernel has written them"
  REPLACE "stream.sync();\n    judge.expect_clean" WITH "judge.expect_clean"
  GIVES mismatch SAYS "right words")
