cmake_minimum_required(VERSION 3.25)
project(device_notifications LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(device_notifications TOPIC streams ORDER 430
  REQUIRES memory_pools
  NEEDS "asynchronous notifications"
  SUMMARY "Register for the driver's warning that a process is over its memory budget")

add_mistake(lost_handle SUMMARY "Unregister without the handle that registering gave"
  REPLACE "std::exchange(handle_, nullptr)" WITH "nullptr"
  GIVES error SAYS "3\\. Unregister")
