cmake_minimum_required(VERSION 3.25)
project(host_callbacks LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(host_callbacks TOPIC streams
  NEEDS "pinned memory pools"
  SUMMARY "Run host code in stream order, and learn which kind a graph can capture")
