get_property(environment GLOBAL PROPERTY pytest_environment)
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "\\1" part "${file}")
  set(command "${CMAKE_CURRENT_SOURCE_DIR}/isolate_slurm.sh" ${part})
  if(part STREQUAL "kubernetes") # the only one that needs no Slurm
    set(command "${SHAKEDOWN_ROOT}/tests/support/python/pytest.sh" "${file}")
  endif()
  add_test(NAME fleet.${part} COMMAND bash ${command})
  set_tests_properties(fleet.${part} PROPERTIES
    LABELS fleet TIMEOUT 600 SKIP_RETURN_CODE 77 FIXTURES_REQUIRED python ENVIRONMENT "${environment}")
endforeach()
