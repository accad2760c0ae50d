cmake_minimum_required(VERSION 3.25)
project(heat_solver LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(heat_solver TOPIC algorithms ORDER 715
  REQUIRES memory_pools
  SUMMARY "Cool a hot plate: a stencil on one stream, and reports on another")

add_mistake(in_place SUMMARY "Update the plate in place, while neighbours still read it"
  REPLACE ", std::swap(now, next)) {\n    cuda::launch(stream, config, advance{}, now, next);"
  WITH ") {\n    cuda::launch(stream, config, advance{}, now, now);"
  GIVES mismatch SAYS "the heat at each report")
