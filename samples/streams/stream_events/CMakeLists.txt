cmake_minimum_required(VERSION 3.25)
project(stream_events LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(stream_events TOPIC streams ORDER 110
  REQUIRES memory_pools
  SUMMARY "Order streams with events, wait on the host, and time work on the GPU")
