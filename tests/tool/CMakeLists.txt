find_program(SHAKEDOWN_PYTHON python3 DOC "A Python 3.10+ with pytest and jsonschema")
find_program(SHAKEDOWN_PROMTOOL promtool)

foreach(library IN ITEMS cuda nvidia-ml)
  add_library(tool_fake_${library} MODULE fake_${library}.cpp)
  set_target_properties(tool_fake_${library} PROPERTIES
    OUTPUT_NAME ${library} SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake)
  target_include_directories(tool_fake_${library} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  shakedown_enable_warnings(tool_fake_${library})
endforeach()

find_file(stub libcuda.so NO_CACHE NO_DEFAULT_PATH PATH_SUFFIXES stubs
  PATHS "${CUDAToolkit_LIBRARY_DIR}" ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})

set(environment
  "SHAKEDOWN=$<TARGET_FILE:shakedown>"
  "FAKE_DRIVER=$<TARGET_FILE_DIR:tool_fake_cuda>"
  "HIDE_DRIVER=$<TARGET_FILE:hide_libcuda>"
  "FAULT_DRIVER=$<TARGET_FILE:fault_driver>"
  "STAND_IN=$<TARGET_FILE:stand_in>"
  "TOOLKIT_STUB=${stub}"
  "CTEST=${CMAKE_CTEST_COMMAND}"
  "PYTHON=${SHAKEDOWN_PYTHON}"
  "PROMTOOL=${SHAKEDOWN_PROMTOOL}")

# To install this build, and to configure other projects with its tools.
list(APPEND environment
  "CMAKE=${CMAKE_COMMAND}"
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
  "CXX=${CMAKE_CXX_COMPILER}"
  "CUDACXX=${CMAKE_CUDA_COMPILER}"
  "BUILD=${CMAKE_BINARY_DIR}"
  "VERSION=${PROJECT_VERSION}")
foreach(package IN ITEMS CCCL CLI11 fmt inja nlohmann_json)
  list(APPEND environment "USED_${package}=${${package}_DIR}")
endforeach()
set_property(GLOBAL PROPERTY pytest_environment "${environment}")

# add_pytest(<suite> <part> [<need>...]) registers tests/<suite>/test_<part>.py.
function(add_pytest suite part)
  get_property(environment GLOBAL PROPERTY pytest_environment)
  add_test(NAME ${suite}.${part}
    COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pytest.sh" ${suite}.${part} ${ARGN})
  set_tests_properties(${suite}.${part} PROPERTIES
    LABELS ${suite} TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()

# What a case needs besides pytest.
set(needs_schema jsonschema)
set(needs_prometheus promtool)

foreach(part IN ITEMS benchmark checks codes compare completion doctor files fixtures list
                      prometheus rank report run schema)
  add_pytest(tool ${part} ${needs_${part}})
endforeach()
# The lock keeps its file in /dev/shm out of the sight of a fault campaign.
set_tests_properties(tool.run PROPERTIES RESOURCE_LOCK gpu)
