cmake_minimum_required(VERSION 3.25)
project(object_leaks LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(object_leaks TOPIC endurance ORDER 1700 ALONE_ON_GPU SECONDS 1 OPEN_ENDED
  REQUIRES shared_gpu ptx_compiler TRAITS runs_cases
  SUMMARY "Make and destroy every kind of object again and again, and watch what grows")

add_mistake(lost_event SUMMARY "Make an event for each piece of work, and never destroy it"
  REPLACE "kind.live(shared, work);"
  WITH "kind.live(shared, work);\n    (void)bench::make_event().release();"
  GIVES mismatch SAYS "bytes of heap each time" ARGS --case "a host function")
