cmake_minimum_required(VERSION 3.25)
project(tma_tiles LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(tma_tiles TOPIC kernels ORDER 1225 ARCHITECTURE 90 ALONE_ON_GPU
  REQUIRES memory_pools
  INSTRUCTIONS 90 cp.async.bulk.tensor.2d.shared::cta cp.async.bulk.tensor.2d.global
  METRICS tiles tiles_of_copy
  SUMMARY "Copy tiles of a matrix with tensor maps: edges, zero fill and swizzle")

add_mistake(pitch_in_elements SUMMARY "Give the pitch in elements, as the extents are"
  REPLACE "columns * sizeof(unsigned);" WITH "columns;"
  GIVES error SAYS "invalid argument")
