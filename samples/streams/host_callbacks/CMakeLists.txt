cmake_minimum_required(VERSION 3.25)
project(host_callbacks LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(host_callbacks TOPIC streams ORDER 230
  REQUIRES pinned_pools
  TRAITS failing_calls
  SUMMARY "Run host code in stream order, and learn which kind a graph can capture")
