cmake_minimum_required(VERSION 3.25)
project(ipc_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_memory TOPIC ipc ORDER 800 QUICK
  REQUIRES ipc shared_gpu
  TRAITS child_imports
  SUMMARY "Share a cudaMalloc allocation and an event with another process")

add_mistake(ordinary_event SUMMARY "Share an event that was not made for it"
  REPLACE "cuda::event_flags::interprocess" WITH ""
  GIVES error SAYS "2\\. Exporter")
