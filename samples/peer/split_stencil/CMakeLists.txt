cmake_minimum_required(VERSION 3.25)
project(split_stencil LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(split_stencil TOPIC peer ORDER 915 EVERY_GPU
  REQUIRES memory_pools
  TRAITS staged_copies
  SUMMARY "Split one job into parts, on any number of GPUs, and exchange halos while they compute")

add_mistake(own_edge SUMMARY "Fetch the neighbour's halo, and not its last row"
  REPLACE "above->row(now, above->rows)" WITH "above->row(now, above->rows + 1)"
  GIVES mismatch SAYS "part 0")
