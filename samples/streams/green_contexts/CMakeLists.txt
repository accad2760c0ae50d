cmake_minimum_required(VERSION 3.25)
project(green_contexts LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(green_contexts TOPIC streams ORDER 435 CUDAX
  REQUIRES memory_pools
  NEEDS "enough SMs for two groups"
  SUMMARY "Split a GPU's SMs between two streams, and prove it from inside a kernel")

add_mistake(same_share SUMMARY "Make both contexts from the same group of SMs"
  REPLACE "make_context(shares[1], gpu)" WITH "make_context(shares[0], gpu)"
  GIVES mismatch SAYS "no SM ran both")
