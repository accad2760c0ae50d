add_executable(stand_in stand_in.cpp)
target_link_libraries(stand_in PRIVATE Shakedown::common shakedown_fmt CUDA::cudart_static)
shakedown_enable_warnings(stand_in)

foreach(part IN ITEMS runner partner requirements)
  add_test_program(${part}_test ${part}_test.cpp)
  target_compile_definitions(${part}_test PRIVATE "STAND_IN=\"$<TARGET_FILE:stand_in>\"")
  target_link_libraries(${part}_test PRIVATE fakes)
  add_dependencies(${part}_test stand_in)
  add_test(NAME common.${part} COMMAND ${part}_test)
  # The lock keeps their files in /dev/shm out of the sight of a fault campaign.
  set_tests_properties(common.${part} PROPERTIES LABELS unit TIMEOUT 300 RESOURCE_LOCK gpu)
endforeach()
target_compile_definitions(runner_test PRIVATE "PROFILER=\"$<TARGET_FILE:fake_profiler>\"")
