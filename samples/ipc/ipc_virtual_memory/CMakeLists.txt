cmake_minimum_required(VERSION 3.25)
project(ipc_virtual_memory LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_virtual_memory TOPIC ipc ORDER 815
  REQUIRES exportable_memory shared_gpu
  SUMMARY "Share physical device memory with another process as a file descriptor")

add_mistake(no_handle_type SUMMARY "Export memory that was created without a handle type"
  REPLACE "kind.requestedHandleTypes = as_descriptor;" WITH ""
  GIVES error SAYS "1\\. Exporter")
