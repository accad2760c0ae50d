cmake_minimum_required(VERSION 3.25)
project(mirrored_buffer LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(mirrored_buffer TOPIC transfer ORDER 160
  REQUIRES memory_pools pinned_pools
  TRAITS host_fills_pool
  SUMMARY "Keep a host and a device copy, and transfer only when the other side is stale")
