cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX CUDA)

# The CCCL in CUDA Toolkit 13.0 and 13.1 has no <cuda/buffer>. This takes an installed one that is
# new enough, and otherwise downloads it.
include(FetchContent)
FetchContent_Declare(CCCL
  GIT_REPOSITORY https://github.com/NVIDIA/cccl.git
  GIT_TAG v3.2.0
  GIT_SHALLOW TRUE
  FIND_PACKAGE_ARGS 3.2 CONFIG)
FetchContent_MakeAvailable(CCCL)

add_executable(starter main.cu)
# CMake knows the feature cuda_std_20 only from 3.25.2 on, and Debian 12 has 3.25.1.
target_compile_options(starter PRIVATE -std=c++20)
target_link_libraries(starter PRIVATE CCCL::CCCL)
