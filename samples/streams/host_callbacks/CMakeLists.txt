cmake_minimum_required(VERSION 3.25)
project(host_callbacks LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(host_callbacks TOPIC streams ORDER 410
  REQUIRES pinned_pools
  TRAITS failing_calls HOST_WAITS 1
  SUMMARY "Run host code in stream order, and learn which kind a graph can capture")

add_mistake(captured_callback SUMMARY "Capture cuda::host_launch with arguments"
  REPLACE "sample::check(cudaLaunchHostFunc(stream.get(), triple_from_c, argument.data()));"
  WITH "cuda::host_launch(stream, triple, shared);"
  GIVES error SAYS "900")
