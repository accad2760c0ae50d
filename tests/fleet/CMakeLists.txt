add_pytest(fleet kubernetes)

get_property(environment GLOBAL PROPERTY pytest_environment)
foreach(part IN ITEMS job_check rollout slurm)
  add_test(NAME fleet.${part} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/isolate_slurm.sh" ${part})
  set_tests_properties(fleet.${part} PROPERTIES
    LABELS fleet TIMEOUT 600 SKIP_RETURN_CODE 77 FIXTURES_REQUIRED python ENVIRONMENT "${environment}")
endforeach()
