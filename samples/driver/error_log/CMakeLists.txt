cmake_minimum_required(VERSION 3.25)
project(error_log LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(error_log TOPIC driver ORDER 1110
  REQUIRES memory_pools
  TRAITS failing_calls
  SUMMARY "Hear from the driver's log why a call failed, where its code says only that it did")

add_mistake(late_bookmark SUMMARY "Mark the end of the log after the failure, and not before it"
  REPLACE "std::array<char, 25600> text{};" WITH "cudaLogsCurrent(&bookmark, 0); std::array<char, 25600> text{};"
  GIVES mismatch SAYS "the same message")
