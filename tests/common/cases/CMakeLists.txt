add_executable(case_stand_in case_stand_in.cpp)
target_link_libraries(case_stand_in PRIVATE Shakedown::common CUDA::cudart_static)
target_compile_options(case_stand_in PRIVATE -O0) # or a leak on purpose would be optimized away
shakedown_enable_warnings(case_stand_in)

add_test_program(cases_test cases_test.cpp programs_test.cpp)
target_include_directories(cases_test PRIVATE "${SHAKEDOWN_ROOT}/samples")
target_compile_definitions(cases_test PRIVATE "STAND_IN=\"$<TARGET_FILE:case_stand_in>\"")
set_source_files_properties(programs_test.cpp PROPERTIES COMPILE_OPTIONS -O1) # it runs the model
add_dependencies(cases_test case_stand_in)
add_test(NAME common.cases COMMAND cases_test)
# The lock keeps others' files out of /dev/shm, which it watches.
set_tests_properties(common.cases PROPERTIES LABELS unit TIMEOUT 300 RESOURCE_LOCK gpu)
