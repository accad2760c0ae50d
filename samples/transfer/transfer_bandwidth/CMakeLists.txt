cmake_minimum_required(VERSION 3.25)
project(transfer_bandwidth LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(transfer_bandwidth TOPIC transfer
  NEEDS "memory pools" "pinned memory pools"
  SUMMARY "Measure copy rates and latency, on data that is then verified")
