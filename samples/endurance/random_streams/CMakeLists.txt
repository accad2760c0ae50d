cmake_minimum_required(VERSION 3.25)
project(random_streams LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(random_streams TOPIC endurance ORDER 1720 SECONDS 2 OPEN_ENDED
  REQUIRES shared_gpu memory_pools TRAITS runs_cases
  SUMMARY "Run random programs on streams and graphs, against a model on the host")

add_mistake(unordered SUMMARY "Let two streams use one buffer, with no event between them"
  FILE machine.cuh
  REPLACE "bench::order(stream(last), stream(one.stream));" WITH ""
  GIVES mismatch SAYS "in the order of its stream" ARGS --case "captured graphs")
