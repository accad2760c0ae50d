cmake_minimum_required(VERSION 3.25)
project(stream_priorities LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(stream_priorities TOPIC streams ORDER 405 ALONE
  REQUIRES memory_pools stream_priorities
  METRICS high_priority same_priority
  SUMMARY "Let urgent work overtake a long kernel")

add_mistake(larger_is_higher SUMMARY "Take a larger number for a higher priority"
  REPLACE "urgent{device, greatest}" WITH "urgent{device, least + 1}"
  GIVES mismatch SAYS "the urgent priority")
