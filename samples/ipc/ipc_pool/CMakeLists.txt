cmake_minimum_required(VERSION 3.25)
project(ipc_pool LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_pool TOPIC ipc ORDER 810
  REQUIRES exportable_pools ipc shared_gpu
  SUMMARY "Share a memory pool with another process, then a buffer from it")

add_mistake(ordinary_pool SUMMARY "Export a pool that was made without a handle type"
  REPLACE "{device, {.allocation_handle_type = as_descriptor}}" WITH "{device}"
  GIVES error SAYS "invalid argument")
