cmake_minimum_required(VERSION 3.25)
project(cache_policy LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(cache_policy TOPIC memory ORDER 235
  REQUIRES memory_pools
  ARCHITECTURE 80
  INSTRUCTIONS 80 ld.global.L2::cache_hint st.global.L2::cache_hint
  SUMMARY "Keep a table in the L2 cache, by stream or by pointer")

add_mistake(window_too_large SUMMARY "Ask for a window that is larger than the GPU allows"
  REPLACE "std::min(table.size_bytes(), largest)" WITH "largest + table.size_bytes()"
  GIVES error SAYS "InvalidValue")
