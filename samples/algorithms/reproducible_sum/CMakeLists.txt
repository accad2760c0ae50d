cmake_minimum_required(VERSION 3.25)
project(reproducible_sum LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(reproducible_sum TOPIC algorithms ORDER 710
  REQUIRES memory_pools
  SUMMARY "Choose how reproducible a floating-point sum must be")

add_mistake(run_to_run SUMMARY "Expect the default level to give the same bits for another shape"
  REPLACE "determinism::gpu_to_gpu, hard" WITH "determinism::run_to_run, hard"
  GIVES mismatch SAYS "2\\. Where it does")
