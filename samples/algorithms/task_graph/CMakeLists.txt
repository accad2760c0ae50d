cmake_minimum_required(VERSION 3.25)
project(task_graph LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(task_graph TOPIC algorithms ORDER 720 CUDAX
  REQUIRES memory_pools TRAITS opens_every_gpu
  SUMMARY "Let STF infer the dependencies between tasks (CUDA Experimental)")
target_compile_options(task_graph PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr>")
include(late_driver.cmake)
target_sources(task_graph PRIVATE late_driver.cpp)
target_include_directories(task_graph SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_options(task_graph PRIVATE LINKER:--wrap=abort)

add_mistake(second_name SUMMARY "Describe the same memory twice, so that STF sees no dependency"
  REPLACE "left.read(), right.read(), x.write()"
  WITH "tasks.logical_data(stf::make_slice(one, n), here).read(),
        tasks.logical_data(stf::make_slice(other, n), here).read(),
        tasks.logical_data(stf::make_slice(state, n), here).write()"
  GIVES mismatch SAYS "the state")
