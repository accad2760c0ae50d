cmake_minimum_required(VERSION 3.25)
project(object_leaks LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(object_leaks TOPIC endurance ORDER 1700 ALONE_ON_GPU SECONDS 2 OPEN_ENDED
  REQUIRES shared_gpu ptx_compiler TRAITS failing_calls
  SUMMARY "Make and destroy every kind of object again and again, and watch what grows")
