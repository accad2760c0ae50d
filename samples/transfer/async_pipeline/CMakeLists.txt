cmake_minimum_required(VERSION 3.25)
project(async_pipeline LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(async_pipeline TOPIC transfer ORDER 500 QUICK ALONE_ON_GPU
  REQUIRES memory_pools numa_pools HOST_WAITS 2
  METRICS pipelined serial speedup two_way
  SUMMARY "Overlap upload, kernel and download by cutting the work into chunks")

add_mistake(no_wait SUMMARY "Launch without waiting for the upload"
  REPLACE "compute.wait(upload);" WITH ""
  GIVES mismatch SAYS "the result" ARGS --size 256MB)
