cmake_minimum_required(VERSION 3.25)
project(launch_config LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(launch_config TOPIC basics ORDER 110
  REQUIRES memory_pools
  SUMMARY "Launch 1-D to 3-D grids, with dynamic shared memory")

add_mistake(no_barrier SUMMARY "Read shared memory without a barrier"
  REPLACE "__syncthreads();" WITH ""
  GIVES racecheck SAYS "Race reported" ARGS --size 4099)
