cmake_minimum_required(VERSION 3.25)
project(graph_conditionals LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(graph_conditionals TOPIC graphs ORDER 620
  REQUIRES memory_pools
  SUMMARY "Let kernels choose a graph's path, with IF, SWITCH and WHILE nodes")

add_mistake(not_joined SUMMARY "Add a node to a capture, and let the stream carry on from before it"
  REPLACE "(stream.get(), &node, nullptr, 1," WITH "(stream.get(), nullptr, nullptr, 0,"
  GIVES mismatch SAYS "choice")
