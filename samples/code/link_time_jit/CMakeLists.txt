cmake_minimum_required(VERSION 3.25)
project(link_time_jit LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(link_time_jit TOPIC code ORDER 1515 CUDAX
  REQUIRES ptx_compiler memory_pools
  HEADER nvJitLink.h NEEDS "nvJitLink"
  SUMMARY "Link a user's operator into a library's kernel while the program runs")
add_fatbin(transform RELOCATABLE)
add_fatbin(user_operator RELOCATABLE)
# So that it finds the toolkit's nvJitLink where the loader would not look.
set_target_properties(link_time_jit PROPERTIES BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")

add_mistake(missing_piece SUMMARY "Link the kernel without the operator that it calls"
  REPLACE "std::as_bytes(std::span{user_operator_image})" WITH ""
  GIVES error SAYS "1\\. Link")
