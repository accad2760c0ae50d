find_file(SHAKEDOWN_CUDA_HEADER cuda.h HINTS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)

# Both write coverage.md. The second needs PyTorch, CuPy and JAX in SHAKEDOWN_PYTHON.
function(add_coverage_target name)
  add_custom_target(${name} USES_TERMINAL VERBATIM
    COMMAND "${SHAKEDOWN_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/api_coverage.py" ${ARGN}
      --header "${SHAKEDOWN_CUDA_HEADER}" --library $<TARGET_FILE:fault_driver>
      --out "${CMAKE_BINARY_DIR}/coverage.md" -- $<TARGET_FILE:shakedown> run)
  add_dependencies(${name} shakedown_programs fault_driver)
endfunction()
if(PROJECT_IS_TOP_LEVEL) # a parent project may have a "coverage" of its own
  add_coverage_target(coverage)
  add_coverage_target(coverage_with_frameworks --frameworks)
endif()

add_pytests(coverage)
set_property(TEST coverage.census APPEND PROPERTY ENVIRONMENT
  "CUDA_HEADER=${SHAKEDOWN_CUDA_HEADER}" "HOST_SAMPLE=$<TARGET_FILE:host_sample>")
