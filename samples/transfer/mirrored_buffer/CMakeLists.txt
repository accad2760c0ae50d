cmake_minimum_required(VERSION 3.25)
project(mirrored_buffer LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(mirrored_buffer TOPIC transfer ORDER 520
  REQUIRES memory_pools pinned_pools
  TRAITS host_fills_pool
  SUMMARY "Keep a host and a device copy, and transfer only when the other side is stale")

add_mistake(unannounced_write SUMMARY "Write through a span that was got for reading"
  REPLACE "c.write_to(term.host_write().data(), n);"
  WITH "c.write_to(const_cast<unsigned*>(term.host_read().data()), n);"
  GIVES mismatch SAYS "the total")
