cmake_minimum_required(VERSION 3.25)
project(peer_copy LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(peer_copy TOPIC peer ORDER 905 QUICK EVERY_GPU ALONE
  REQUIRES two_gpus memory_pools
  TRAITS staged_copies
  SUMMARY "Copy back and forth between every pair of GPUs, ordered by stream waits")

add_mistake(no_grant SUMMARY "Copy from a peer's pool that was never opened"
  REPLACE "pool.enable_access_from(other);" WITH ""
  GIVES error SAYS "In pool memory")
