cmake_minimum_required(VERSION 3.25)
project(graph_device_launch LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(graph_device_launch TOPIC graphs ORDER 625
  REQUIRES memory_pools unified_addressing
  SUMMARY "Let a kernel launch graphs, and then itself, with no trip to the host")

add_mistake(not_uploaded SUMMARY "Launch a graph from a kernel without uploading it"
  REPLACE "sample::check(cudaGraphUpload(runnable.get(), stream.get()));" WITH ""
  GIVES mismatch SAYS "each launch")
