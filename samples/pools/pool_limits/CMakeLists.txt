cmake_minimum_required(VERSION 3.25)
project(pool_limits LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(pool_limits TOPIC pools
  NEEDS "memory pools"
  SUMMARY "Control what a pool keeps: release threshold, trim, a cap, high-water marks")
