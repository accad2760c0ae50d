get_property(mistakes GLOBAL PROPERTY SHAKEDOWN_MISTAKES)
add_custom_target(mistakes)
set(edits "")

foreach(mistake IN LISTS mistakes)
  foreach(property IN ITEMS SAMPLE EDIT EXPECTED ARGS)
    get_property(${property} TARGET ${mistake} PROPERTY SHAKEDOWN_${property})
  endforeach()
  get_target_property(folder ${SAMPLE} SOURCE_DIR)
  string(APPEND edits "check_mistake(${SAMPLE} ${mistake} [[${folder}]] [[${EDIT}]])\n")

  set(program ${mistake}.program)
  set(environment "")
  get_target_property(every_gpu ${SAMPLE} SHAKEDOWN_EVERY_GPU)
  get_target_property(traits ${SAMPLE} SHAKEDOWN_TRAITS)
  if(every_gpu AND NOT "own_transport" IN_LIST traits)
    set(program ${mistake}.simulated)
    add_simulated_program(${program} ${mistake}.program ${mistake} EXCLUDE_FROM_ALL)
    set(environment env LD_PRELOAD=$<TARGET_FILE:fault_driver> FAULT_PEERS=both)
  endif()
  add_dependencies(mistakes ${program})
  add_test(NAME ${mistake} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/on_a_gpu.sh" $<TARGET_FILE:device_query>
           ${EXPECTED} ${environment} $<TARGET_FILE:${program}> ${ARGS})
  set_tests_properties(${mistake} PROPERTIES
    LABELS mistakes TIMEOUT 300 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu FIXTURES_REQUIRED mistakes)
endforeach()

_shakedown_jobs_for_this_machine(jobs)
add_test(NAME mistakes.build COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/on_a_gpu.sh" $<TARGET_FILE:device_query>
         "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target mistakes --parallel ${jobs})
set_tests_properties(mistakes.build PROPERTIES
  LABELS mistakes TIMEOUT 3600 SKIP_RETURN_CODE 77 RUN_SERIAL TRUE FIXTURES_SETUP mistakes)

configure_file(edits.cmake.in edits.cmake @ONLY)
add_test(NAME edits.apply COMMAND "${CMAKE_COMMAND}" -P edits.cmake)
add_test(NAME edits.judged COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/judging.sh"
         "${SHAKEDOWN_ROOT}/cmake/expect_mistake.sh" $<TARGET_FILE:stand_in>)
set_tests_properties(edits.apply edits.judged PROPERTIES LABELS contract TIMEOUT 120)
