cmake_minimum_required(VERSION 3.25)
project(stream_flags LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(stream_flags TOPIC streams ORDER 420
  REQUIRES memory_pools pinned_pools unified_addressing
  SUMMARY "Order streams and the host through counters in memory, with no event and no kernel")

add_mistake(pageable_flags SUMMARY "Keep the counters in ordinary host memory"
  REPLACE "counters& shared = *pinned.get();" WITH "static counters shared;"
  GIVES error SAYS "InvalidValue")
