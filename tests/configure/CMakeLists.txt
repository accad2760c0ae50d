foreach(case IN ITEMS alone architectures catalog vocabulary jobs first_command no_test_tools
                      old_toolkit old_compiler old_cccl include_order no_route git_route only)
  add_test(NAME configure.${case} COMMAND "${CMAKE_COMMAND}"
    "-DCASE=${case}" "-DROOT=${SHAKEDOWN_ROOT}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${case}"
    "-DGENERATOR=${CMAKE_GENERATOR}" "-DCXX=${CMAKE_CXX_COMPILER}" "-DNVCC=${CMAKE_CUDA_COMPILER}"
    "-DCCCL_DIR=${CCCL_DIR}" "-DCLI11_DIR=${CLI11_DIR}" "-Dfmt_DIR=${fmt_DIR}"
    "-Dnlohmann_json_DIR=${nlohmann_json_DIR}" "-DRapidJSON_DIR=${RapidJSON_DIR}"
    "-DNVTX_DIR=${NVTX_DIR}"
    "-Dinja_DIR=${inja_DIR}" "-Ddoctest_DIR=${doctest_DIR}" "-DNVML_DIR=${NVML_DIR}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/cases.cmake")
  set_tests_properties(configure.${case} PROPERTIES LABELS configure TIMEOUT 900)
endforeach()
