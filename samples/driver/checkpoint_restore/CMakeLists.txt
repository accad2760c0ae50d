cmake_minimum_required(VERSION 3.25)
project(checkpoint_restore LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(checkpoint_restore TOPIC driver ORDER 1115 SECONDS 2
  REQUIRES no_mps shared_gpu memory_pools
  NEEDS "checkpoints"
  TRAITS child_suspended
  SUMMARY "Take another process off the GPU, and bring it back with its state intact")

add_mistake(no_lock SUMMARY "Checkpoint a process that is still running"
  REPLACE "SAMPLE_DRIVER(cuCheckpointProcessLock)(process, &patience)" WITH "(void(patience), CUDA_SUCCESS)"
  GIVES error SAYS "IllegalState")
