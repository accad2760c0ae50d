cmake_minimum_required(VERSION 3.25)
project(ipc_virtual_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_virtual_memory TOPIC ipc
  NEEDS "memory that exports as a file descriptor" "the default compute mode"
  SUMMARY "Share physical device memory with another process as a file descriptor")
