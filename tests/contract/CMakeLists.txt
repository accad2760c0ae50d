add_library(fake_libcuda MODULE fake_libcuda.cpp)
set_target_properties(fake_libcuda PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake)
shakedown_enable_warnings(fake_libcuda)

add_library(hide_libcuda MODULE hide_libcuda.cpp)
shakedown_enable_warnings(hide_libcuda)

find_file(stub libcuda.so NO_CACHE NO_DEFAULT_PATH PATH_SUFFIXES stubs
  PATHS "${CUDAToolkit_LIBRARY_DIR}" ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})

add_test_program(contract_test contract_test.cpp)
add_dependencies(contract_test fake_libcuda hide_libcuda)
target_compile_definitions(contract_test PRIVATE
  "FAKE_DRIVER_FOLDER=\"$<TARGET_FILE_DIR:fake_libcuda>\""
  "HIDE_DRIVER=\"$<TARGET_FILE:hide_libcuda>\""
  "TOOLKIT_STUB=\"${stub}\"")

foreach(sample IN LISTS samples)
  add_test(NAME ${sample}.contract COMMAND contract_test)
  set_tests_properties(${sample}.contract PROPERTIES
    LABELS contract TIMEOUT 120 ENVIRONMENT "SAMPLE=$<TARGET_FILE:${sample}>")
endforeach()
