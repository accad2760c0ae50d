cmake_minimum_required(VERSION 3.25)
project(large_offsets LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(large_offsets TOPIC endurance ORDER 1715 SECONDS 6
  REQUIRES shared_gpu TRAITS runs_cases
  SUMMARY "Copy and fill in every way, across 2 GiB and 4 GiB")

add_mistake(narrow_size SUMMARY "Pass a size through 32 bits"
  REPLACE "from.at(part.offset), part.width, cudaMemcpyDefault,"
  WITH "from.at(part.offset), unsigned(part.width), cudaMemcpyDefault,"
  GIVES mismatch SAYS "first wrong word" ARGS --case "a plain copy of over 4 GiB, within")
