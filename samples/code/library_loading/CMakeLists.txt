cmake_minimum_required(VERSION 3.25)
project(library_loading LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(library_loading TOPIC code ORDER 1505
  REQUIRES memory_pools
  SUMMARY "Load a fat binary, find its kernels, load them early and set their attributes")
add_fatbin(kernels)

add_mistake(no_opt_in SUMMARY "Count on all of the shared memory, without asking for more than the default"
  REPLACE "(most_shared, bytes, kernel," WITH "(most_shared, 48 * 1024, kernel,"
  GIVES mismatch SAYS "one block with 48 KiB")
