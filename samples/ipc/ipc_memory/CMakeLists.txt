cmake_minimum_required(VERSION 3.25)
project(ipc_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_memory TOPIC ipc QUICK
  NEEDS "CUDA IPC" "the default compute mode"
  SUMMARY "Share a cudaMalloc allocation and an event with another process")
