cmake_minimum_required(VERSION 3.25)
project(cluster_histogram LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(cluster_histogram TOPIC kernels ORDER 1230 ARCHITECTURE 90
  REQUIRES memory_pools NEEDS clusters
  INSTRUCTIONS 90 mapa barrier.cluster.arrive
  SUMMARY "Spread a histogram over the shared memory of a cluster of blocks")

add_mistake(own_memory SUMMARY "Use a shared address as it is, without mapping it to the other block"
  REPLACE "cluster.map_shared_rank(&counts[0], bin / bins_in_block)" WITH "&counts[0]"
  GIVES mismatch SAYS "the histogram")
