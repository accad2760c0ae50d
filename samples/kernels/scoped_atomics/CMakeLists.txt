cmake_minimum_required(VERSION 3.25)
project(scoped_atomics LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(scoped_atomics TOPIC kernels ORDER 1210
  REQUIRES memory_pools
  SUMMARY "Count and queue with atomics of block and device scope")

add_mistake(plain_add SUMMARY "Add to the totals without an atomic"
  REPLACE "on_device{totals[thread]}.fetch_add(counts[thread], relaxed);"
  WITH "totals[thread] += counts[thread];"
  GIVES mismatch SAYS "the totals")
