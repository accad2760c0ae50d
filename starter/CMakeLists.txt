cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX CUDA)

add_executable(starter main.cu)
# CMake knows the feature cuda_std_20 only from 3.25.2 on, and Debian 12 has 3.25.1.
target_compile_options(starter PRIVATE -std=c++20)

# From 13.4 on, the toolkit's own CCCL will do, and nvcc finds it. For an earlier toolkit, this takes
# an installed one that is new enough, and otherwise downloads it. main.cu says why it must be 3.4.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.4)
  include(FetchContent)
  FetchContent_Declare(CCCL
    GIT_REPOSITORY https://github.com/NVIDIA/cccl.git
    GIT_TAG v3.4.2
    GIT_SHALLOW TRUE
    FIND_PACKAGE_ARGS 3.4 CONFIG)
  FetchContent_MakeAvailable(CCCL)
  target_link_libraries(starter PRIVATE CCCL::CCCL)
endif()
