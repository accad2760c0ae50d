cmake_minimum_required(VERSION 3.25)
project(error_recovery LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(error_recovery TOPIC endurance ORDER 1710
  REQUIRES shared_gpu TRAITS runs_cases
  SUMMARY "Provoke each refusal, in and out of a capture, and prove that nothing is lost")

add_mistake(left_open SUMMARY "Give up a capture that failed, without ending it"
  REPLACE "end_and_launch(work, around(refusal, work, work.stream()));"
  WITH "around(refusal, work, work.stream());"
  GIVES error SAYS "[Cc]apture" ARGS --case "querying the stream, in a capture")
