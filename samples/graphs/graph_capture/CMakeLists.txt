cmake_minimum_required(VERSION 3.25)
project(graph_capture LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(graph_capture TOPIC graphs ORDER 600 QUICK ALONE_ON_GPU
  REQUIRES memory_pools pinned_pools HOST_WAITS 3
  METRICS launched replayed speedup
  SUMMARY "Record work on two streams as a graph, and replay it on fresh data")

add_mistake(copy_bytes SUMMARY "Capture cuda::copy_bytes"
  REPLACE "copy(stream, in, work.span());" WITH "cuda::copy_bytes(stream, in, work.span());"
  GIVES error SAYS "900")
