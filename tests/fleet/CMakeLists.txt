add_pytest(fleet kubernetes)

add_test(NAME fleet.slurm COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/isolate_slurm.sh")
get_property(environment GLOBAL PROPERTY pytest_environment)
set_tests_properties(fleet.slurm PROPERTIES
  LABELS fleet TIMEOUT 600 SKIP_RETURN_CODE 77 FIXTURES_REQUIRED python ENVIRONMENT "${environment}")
