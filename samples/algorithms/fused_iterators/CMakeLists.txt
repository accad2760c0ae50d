cmake_minimum_required(VERSION 3.25)
project(fused_iterators LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(fused_iterators TOPIC algorithms ORDER 705 ALONE_ON_GPU
  REQUIRES memory_pools
  METRICS fused separate speedup
  SUMMARY "Fuse steps with iterators, and keep Thrust from waiting")

add_mistake(hidden_sync SUMMARY "Use the policy par, which waits after each call"
  REPLACE "policy = thrust::cuda::par_nosync" WITH "policy = thrust::cuda::par"
  GIVES error SAYS "capturing")
