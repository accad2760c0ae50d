cmake_minimum_required(VERSION 3.25)
project(vector_add LANGUAGES NONE)
include(../../../cmake/Shakedown.cmake)

add_sample(vector_add TOPIC basics QUICK
  SUMMARY "Upload two vectors, add them in a kernel, and download the sum")
