cmake_minimum_required(VERSION 3.25)
project(peer_copy LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(peer_copy TOPIC peer QUICK
  NEEDS "two GPUs" "memory pools"
  SUMMARY "Copy back and forth between every pair of GPUs, ordered by stream waits")
