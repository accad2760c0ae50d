cmake_minimum_required(VERSION 3.25)
project(pool_reuse LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(pool_reuse TOPIC pools ORDER 300 QUICK ALONE_ON_GPU
  REQUIRES memory_pools
  METRICS malloc_and_free pool_allocate_and_free speedup
  SUMMARY "Allocate in stream order from a pool that hands the same memory out again")

add_mistake(no_owner SUMMARY "Allocate from the pool with no owner to free it"
  REPLACE "auto term = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);"
  WITH "cuda::std::span term{static_cast<unsigned*>(pool.allocate(stream, n * sizeof(unsigned))), n};"
  GIVES mismatch SAYS "the pool.s peak size|still in use")
