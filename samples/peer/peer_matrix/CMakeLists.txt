cmake_minimum_required(VERSION 3.25)
project(peer_matrix LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(peer_matrix TOPIC peer ORDER 900 EVERY_GPU
  REQUIRES two_gpus memory_pools
  SUMMARY "Find which GPUs can reach which, and grant and revoke access to a pool")

add_mistake(classic_grant SUMMARY "Expect cudaDeviceEnablePeerAccess to open a pool"
  REPLACE "pool.enable_access_from(writer);"
  WITH "const sample::current_device scope{writer};\nsample::check(cudaDeviceEnablePeerAccess(owner.get(), 0));"
  GIVES mismatch SAYS "access is granted")
