cmake_minimum_required(VERSION 3.25)
project(dlpack_share LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

if(COMMAND shakedown_find_dependency) # an install has no downloads
  shakedown_find_dependency(DLPack OPTIONAL)
endif()
if(DLPack_DIR)
  include_directories(SYSTEM "${DLPack_DIR}")
endif()
add_sample(dlpack_share TOPIC libraries ORDER 1415
  REQUIRES memory_pools
  HEADER dlpack/dlpack.h
  SUMMARY "Give a buffer to PyTorch or CuPy, and take one of theirs, with DLPack and no copy")

add_mistake(no_offset SUMMARY "Ignore byte_offset, which most producers leave at 0"
  FILE dlpack_share.cuh
  REPLACE "static_cast<const char*>(tensor.data) + tensor.byte_offset" WITH "tensor.data"
  GIVES mismatch SAYS "the doubled view")
