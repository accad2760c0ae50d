cmake_minimum_required(VERSION 3.25)
project(large_offsets LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(large_offsets TOPIC endurance ORDER 1715 ALONE_ON_GPU SECONDS 7
  REQUIRES shared_gpu
  SUMMARY "Copy and fill in every way, across 2 GiB and 4 GiB")
