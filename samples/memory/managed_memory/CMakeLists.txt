cmake_minimum_required(VERSION 3.25)
project(managed_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(managed_memory TOPIC memory ORDER 80
  REQUIRES managed_on_demand
  SUMMARY "One pointer for host and GPU, with advice and prefetching")
