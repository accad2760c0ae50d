cmake_minimum_required(VERSION 3.25)
project(driver_behaviour LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(driver_behaviour TOPIC endurance ORDER 1725
  REQUIRES shared_gpu TRAITS failing_calls INSTRUCTIONS 90 ".*cluster_nctarank"
  SUMMARY "Read back, clone and update what was set, and record what a release may change")
