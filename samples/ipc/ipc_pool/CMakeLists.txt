cmake_minimum_required(VERSION 3.25)
project(ipc_pool LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_pool TOPIC ipc
  NEEDS "pools that export as a file descriptor" "interprocess events" "the default compute mode"
  SUMMARY "Share a memory pool with another process, then a buffer from it")
