cmake_minimum_required(VERSION 3.25)
project(graph_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(graph_memory TOPIC graphs ORDER 615
  REQUIRES memory_pools
  SUMMARY "Let a graph allocate and free its own temporary memory")

add_mistake(no_trim SUMMARY "Expect destroying the graph to release its memory"
  REPLACE "sample::check(cudaDeviceGraphMemTrim(device.get()));" WITH ""
  GIVES mismatch SAYS "what graphs hold")
