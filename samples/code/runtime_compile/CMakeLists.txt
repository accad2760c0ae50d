cmake_minimum_required(VERSION 3.25)
project(runtime_compile LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(runtime_compile TOPIC code ORDER 1510 CUDAX
  REQUIRES ptx_compiler memory_pools
  HEADER nvrtc.h NEEDS "NVRTC"
  SUMMARY "Compile CUDA C++ while the program runs, to native code and to PTX")
# So that it finds the toolkit's NVRTC where the loader would not look.
set_target_properties(runtime_compile PROPERTIES BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")

add_mistake(mangled_name SUMMARY "Leave out extern \"C\", and still look the kernel up by its name"
  REPLACE "extern \"C\" __global__" WITH "__global__"
  GIVES error SAYS "not found")
