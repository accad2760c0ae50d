cmake_minimum_required(VERSION 3.25)
project(peer_kernel_access LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(peer_kernel_access TOPIC peer ORDER 910 QUICK EVERY_GPU ALONE
  REQUIRES two_gpus peer_access memory_pools
  SUMMARY "Run kernels that read from and write to another GPU's memory")

add_mistake(no_grant SUMMARY "Let a kernel use a peer's pool that was never opened"
  REPLACE "remote_pool.enable_access_from(here.device());" WITH ""
  GIVES error SAYS "700")
