cmake_minimum_required(VERSION 3.25)
project(ipc_tensor LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_tensor TOPIC ipc ORDER 805
  REQUIRES ipc shared_gpu
  TRAITS child_imports
  SUMMARY "Hand a pitched, typed slice of device memory to a separately started process")

add_mistake(managed_memory SUMMARY "Export managed memory"
  REPLACE "cudaMalloc(" WITH "cudaMallocManaged("
  GIVES error SAYS "no classic IPC handle")
