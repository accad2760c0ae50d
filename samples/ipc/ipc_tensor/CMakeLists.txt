cmake_minimum_required(VERSION 3.25)
project(ipc_tensor LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_tensor TOPIC ipc
  NEEDS "CUDA IPC" "the default compute mode"
  SUMMARY "Hand a pitched, typed slice of device memory to a separately started process")
