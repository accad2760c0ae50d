cmake_minimum_required(VERSION 3.25)
project(stream_priorities LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(stream_priorities TOPIC streams
  NEEDS "memory pools" "stream priorities"
  SUMMARY "Let urgent work overtake a long kernel")
