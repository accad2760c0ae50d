cmake_minimum_required(VERSION 3.25)
project(host_threads LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(host_threads TOPIC streams ORDER 415
  REQUIRES memory_pools
  SUMMARY "Drive one GPU and one pool from many threads, and capture while they allocate")

add_mistake(global_capture SUMMARY "Call cudaMalloc while another thread captures, without saying that it is safe"
  REPLACE "auto mode = cudaStreamCaptureModeRelaxed;" WITH "auto mode = cudaStreamCaptureModeGlobal;"
  GIVES error SAYS "StreamCaptureUnsupported")
