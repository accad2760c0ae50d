cmake_minimum_required(VERSION 3.25)
project(error_recovery LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(error_recovery TOPIC endurance ORDER 1710 SECONDS 2
  REQUIRES shared_gpu TRAITS failing_calls
  SUMMARY "Provoke each refusal, in and out of a capture, and prove that nothing is lost")
