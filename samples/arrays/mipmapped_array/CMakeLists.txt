cmake_minimum_required(VERSION 3.25)
project(mipmapped_array LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(mipmapped_array TOPIC arrays ORDER 350
  SUMMARY "Fill each level of a mipmapped array, and sample it by level")
