cmake_minimum_required(VERSION 3.25)
project(data_placement LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(data_placement TOPIC memory ORDER 225
  REQUIRES memory_pools pinned_pools managed_on_demand
  SUMMARY "Allocate, share and copy data wherever a run-time descriptor says it lives")

add_mistake(not_zeroed SUMMARY "Expect new memory to hold zeros"
  REPLACE ", contents::zeroed}" WITH "}"
  GIVES mismatch SAYS "the zeros and the word")
