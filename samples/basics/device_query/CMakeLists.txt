cmake_minimum_required(VERSION 3.25)
project(device_query LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(device_query TOPIC basics ORDER 105 QUICK
  SUMMARY "List the GPUs and versions, and check them from inside a kernel")

add_mistake(counting_from_one SUMMARY "Number the GPUs from 1"
  REPLACE "describe(run, each);" WITH "describe(run, cuda::devices[each.get() + 1]);"
  GIVES error SAYS "out of range")
