cmake_minimum_required(VERSION 3.25)
project(dependent_launch LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(dependent_launch TOPIC streams ORDER 425
  REQUIRES memory_pools
  ARCHITECTURE 90
  INSTRUCTIONS 90 griddepcontrol.launch_dependents griddepcontrol.wait
  SUMMARY "Start a kernel before the one before it has ended, and wait only for its results")

add_mistake(no_wait SUMMARY "Read the first kernel's results without waiting for them"
  REPLACE "cudaGridDependencySynchronize();" WITH ""
  GIVES mismatch SAYS "the sums" ARGS --size 4099)
