cmake_minimum_required(VERSION 3.25)
project(vulkan_interop LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(vulkan_interop TOPIC ipc ORDER 820
  REQUIRES pinned_pools
  HEADER vulkan/vulkan_core.h NEEDS "Vulkan 1.2" "timeline semaphores"
  SUMMARY "Share a buffer and a timeline semaphore with Vulkan, which needs no display")

add_mistake(closed_descriptor SUMMARY "Close Vulkan's descriptor before CUDA has imported it"
  REPLACE "what.size = size;" WITH "what.size = size; close(fd);"
  GIVES error SAYS "2\\. Import")
