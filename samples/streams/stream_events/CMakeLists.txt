cmake_minimum_required(VERSION 3.25)
project(stream_events LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(stream_events TOPIC streams ORDER 400
  REQUIRES memory_pools pinned_pools HOST_WAITS 4
  SUMMARY "Order streams with events, wait on the host, and time work on the GPU")

add_mistake(no_host_wait SUMMARY "Read the download without waiting for its event"
  REPLACE "arrived.sync();" WITH ""
  GIVES mismatch SAYS "the work of both streams" ARGS --size 512MiB)
