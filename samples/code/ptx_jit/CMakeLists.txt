cmake_minimum_required(VERSION 3.25)
project(ptx_jit LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ptx_jit TOPIC code ORDER 1500 QUICK
  REQUIRES ptx_compiler
  TRAITS failing_calls
  SUMMARY "Let the driver compile PTX, set a module's global, and read the compiler's log")

add_mistake(newer_toolkit SUMMARY "Ship PTX from a toolkit that is newer than the driver"
  FILE scale_ptx.hpp REPLACE ".version 6.3" WITH ".version 99.0"
  GIVES error SAYS "unsupported toolchain")
