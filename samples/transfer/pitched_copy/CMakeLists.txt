cmake_minimum_required(VERSION 3.25)
project(pitched_copy LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(pitched_copy TOPIC transfer ORDER 525
  SUMMARY "Pitched 2-D and 3-D memory: fills, partial copies and mdspan")

add_mistake(width_for_pitch SUMMARY "Pass the width where the pitch belongs"
  REPLACE "cudaMemcpy2D(corner, to.pitch," WITH "cudaMemcpy2D(corner, (x + width) * word,"
  GIVES mismatch SAYS "the image and its padding")
