cmake_minimum_required(VERSION 3.25)
project(mipmapped_array LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(mipmapped_array TOPIC arrays ORDER 1010
  SUMMARY "Fill each level of a mipmapped array, and sample it by level")

add_mistake(no_clamp SUMMARY "Leave maxMipmapLevelClamp at 0"
  REPLACE "static_cast<float>(levels - 1);" WITH "0;"
  GIVES mismatch SAYS "level 1")
