cmake_minimum_required(VERSION 3.25)
project(thread_churn LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(thread_churn TOPIC endurance ORDER 1705 SECONDS 3 OPEN_ENDED
  REQUIRES shared_gpu ptx_compiler TRAITS runs_cases
  SUMMARY "Make and destroy every kind of object from four threads at once")

add_mistake(no_context SUMMARY "Call the driver from a new thread that has not chosen a GPU"
  REPLACE "start.arrive_and_wait();\n      sample::check(cudaSetDevice(on.run.device()));"
  WITH "start.arrive_and_wait();"
  GIVES error SAYS "201" ARGS --case "4 threads: a module")
