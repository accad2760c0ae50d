cmake_minimum_required(VERSION 3.25)
project(texture_surface LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(texture_surface TOPIC arrays ORDER 1005
  NEEDS "a surface as large as --size"
  SUMMARY "Write an array through a surface, and read it through textures")

add_mistake(linear_integers SUMMARY "Ask for linear filtering of integer texels"
  REPLACE "cudaFilterModePoint" WITH "cudaFilterModeLinear"
  GIVES error SAYS "InvalidFilterSetting")
