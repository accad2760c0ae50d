cmake_minimum_required(VERSION 3.25)
project(nccl_all_reduce LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(nccl_all_reduce TOPIC libraries ORDER 1410 EVERY_GPU ALONE SECONDS 2
  REQUIRES memory_pools
  HEADER nccl.h NEEDS "NCCL 2.23 or newer"
  TRAITS own_transport failing_calls
  SUMMARY "Sum a buffer over every GPU with NCCL, in your own streams and with a deadline")
# So that it finds a copy in the toolkit's folder, where the loader would not look.
set_target_properties(nccl_all_reduce PROPERTIES BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")

add_mistake(count_in_bytes SUMMARY "Tell NCCL that the elements are bytes, and leave the count as it is"
  REPLACE "count, ncclUint32" WITH "count, ncclUint8"
  GIVES mismatch SAYS "the sum")
