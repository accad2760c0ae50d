cmake_minimum_required(VERSION 3.25)
project(pool_limits LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(pool_limits TOPIC pools ORDER 305
  REQUIRES memory_pools
  TRAITS failing_calls
  SUMMARY "Control what a pool keeps: release threshold, trim, a cap, high-water marks")

add_mistake(default_threshold SUMMARY "Expect a sync to give memory back by default"
  REPLACE "pool.set_attribute(usage::release_threshold, 0);" WITH ""
  GIVES mismatch SAYS "after the sync")
