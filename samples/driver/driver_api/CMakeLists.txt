cmake_minimum_required(VERSION 3.25)
project(driver_api LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(driver_api TOPIC driver ORDER 1105
  REQUIRES shared_gpu HOST_WAITS 4
  SUMMARY "Add two vectors with only the driver API, in a context of its own")
add_fatbin(kernel)

add_mistake(fill_in_bytes SUMMARY "Give cuMemsetD32Async a size in bytes, as cudaMemset takes"
  REPLACE "sample::poison_word, guarded," WITH "sample::poison_word, guarded * 4,"
  GIVES error SAYS "InvalidValue")
