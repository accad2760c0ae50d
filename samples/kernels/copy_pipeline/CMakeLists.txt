cmake_minimum_required(VERSION 3.25)
project(copy_pipeline LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(copy_pipeline TOPIC kernels ORDER 1220 ARCHITECTURE 80
  REQUIRES memory_pools
  INSTRUCTIONS 80 cp.async.cg.shared.global cp.async.wait_group mbarrier.arrive
  SUMMARY "Fetch tiles into shared memory with memcpy_async, a barrier and a pipeline")

add_mistake(only_threads SUMMARY "Wait for the threads, and not for the copy"
  REPLACE "arrived.arrive_and_wait();" WITH "block.sync();"
  GIVES mismatch SAYS "the reversed tiles")
