cmake_minimum_required(VERSION 3.25)
project(random_streams LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(random_streams TOPIC endurance ORDER 1720 SECONDS 2 OPEN_ENDED
  REQUIRES shared_gpu memory_pools TRAITS failing_calls
  SUMMARY "Run random programs on streams and graphs, against a model on the host")
