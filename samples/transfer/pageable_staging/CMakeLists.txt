cmake_minimum_required(VERSION 3.25)
project(pageable_staging LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(pageable_staging TOPIC transfer ORDER 510 ALONE SECONDS 3
  REQUIRES memory_pools numa_pools
  METRICS download_speedup plain_download plain_upload speedup staged_download staged_upload
  SUMMARY "Move ordinary heap memory quickly, through a ring of pinned slots")

add_mistake(slot_too_early SUMMARY "Empty a slot before its download has arrived"
  FILE stager.cuh
  REPLACE "mine.copied.sync();\n        arrived = slot;" WITH "arrived = slot;"
  GIVES mismatch SAYS "the round trip")
