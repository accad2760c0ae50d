cmake_minimum_required(VERSION 3.25)
project(graph_nodes LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(graph_nodes TOPIC graphs ORDER 605
  REQUIRES memory_pools pinned_pools HOST_WAITS 2
  SUMMARY "Build a graph node by node, and update it in place")

add_mistake(template_only SUMMARY "Update the template, and not the instantiated graph"
  REPLACE "cudaGraphExecKernelNodeSetParams(runnable.get(), " WITH "cudaGraphKernelNodeSetParams("
  GIVES mismatch SAYS "the data times 7")
