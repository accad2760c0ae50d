cmake_minimum_required(VERSION 3.25)
project(graph_builder LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(graph_builder TOPIC graphs ORDER 630 CUDAX
  REQUIRES memory_pools
  SUMMARY "Build a graph with CUDA Experimental's paths, from functors and spans")

add_mistake(no_join SUMMARY "Go on without joining the branch"
  REPLACE "trunk.wait(branch);" WITH ""
  GIVES mismatch SAYS "the number of nodes")
