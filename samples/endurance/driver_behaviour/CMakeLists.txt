cmake_minimum_required(VERSION 3.25)
project(driver_behaviour LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(driver_behaviour TOPIC endurance ORDER 1725
  REQUIRES shared_gpu TRAITS runs_cases INSTRUCTIONS 90 ".*cluster_nctarank"
  SUMMARY "Read back, clone and update what was set, and record what a release may change")

add_mistake(stale_exec SUMMARY "Change a graph's node, and launch what was instantiated before"
  FILE updates.cuh
  REPLACE "check(cudaGraphInstantiate(exec.put(), was.get()));" WITH ""
  GIVES mismatch SAYS "did as before" ARGS --case "argument, by setting the node")
