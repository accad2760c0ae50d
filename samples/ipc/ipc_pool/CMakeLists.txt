cmake_minimum_required(VERSION 3.25)
project(ipc_pool LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_pool TOPIC ipc ORDER 260
  REQUIRES exportable_pools ipc shared_gpu
  SUMMARY "Share a memory pool with another process, then a buffer from it")
