# A new GPU never takes the code for the oldest, unless PTX for that is all that it is given. This
# makes a build of its own, so no preset runs it.
add_test(NAME architectures.turing
  COMMAND bash "${SHAKEDOWN_ROOT}/tests/samples/mistakes/on_a_gpu.sh" $<TARGET_FILE:device_query>
          bash "${CMAKE_CURRENT_SOURCE_DIR}/turing.sh" "${CMAKE_COMMAND}" "${SHAKEDOWN_ROOT}"
          "${CMAKE_CURRENT_BINARY_DIR}/turing" ${same_dependencies})
set_tests_properties(architectures.turing PROPERTIES
  LABELS turing TIMEOUT 3600 SKIP_RETURN_CODE 77 RUN_SERIAL TRUE
  ENVIRONMENT "CXX=${SHAKEDOWN_CXX};CUDACXX=${CMAKE_CUDA_COMPILER}")
