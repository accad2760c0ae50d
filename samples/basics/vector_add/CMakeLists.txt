cmake_minimum_required(VERSION 3.25)
project(vector_add LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(vector_add TOPIC basics ORDER 100 QUICK
  REQUIRES memory_pools pinned_pools HOST_WAITS 4
  SUMMARY "Upload two vectors, add them in a kernel, and download the sum")

add_mistake(no_bounds_check SUMMARY "Leave out the bounds check"
  REPLACE "i < sum.size()" WITH "true"
  GIVES mismatch SAYS "the guard")
