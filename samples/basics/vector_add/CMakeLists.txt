cmake_minimum_required(VERSION 3.25)
project(vector_add LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(vector_add TOPIC basics ORDER 10 QUICK
  REQUIRES memory_pools pinned_pools
  SUMMARY "Upload two vectors, add them in a kernel, and download the sum")
