cmake_minimum_required(VERSION 3.25)
project(thread_churn LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(thread_churn TOPIC endurance ORDER 1705 SECONDS 3 OPEN_ENDED
  REQUIRES shared_gpu ptx_compiler TRAITS failing_calls
  SUMMARY "Make and destroy every kind of object from four threads at once")
