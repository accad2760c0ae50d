cmake_minimum_required(VERSION 3.25)
project(error_handling LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(error_handling TOPIC basics
  NEEDS "memory pools" "the default compute mode"
  SUMMARY "Thrown errors, the last error, and which errors a process can survive")
