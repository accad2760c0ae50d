cmake_minimum_required(VERSION 3.25)
project(typed_buffers LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(typed_buffers TOPIC memory ORDER 200
  REQUIRES memory_pools pinned_pools HOST_WAITS 5
  SUMMARY "Buffers whose type says what they hold and who may touch them")

add_mistake(released_buffer SUMMARY "Pass a buffer that has been released"
  REPLACE "amplify{}, copy," WITH "amplify{}, first,"
  GIVES mismatch SAYS "the amplified readings")
