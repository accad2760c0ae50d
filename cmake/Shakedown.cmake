# Everything that a sample needs: compilers, dependencies, the common library and add_sample().
# The top-level project includes this file, and so does a sample that is built alone.
include_guard(GLOBAL)

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH SHAKEDOWN_ROOT)

include("${CMAKE_CURRENT_LIST_DIR}/Toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Catalog.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddSample.cmake")

foreach(package IN ITEMS CCCL CLI11 nlohmann_json RapidJSON fmt NVTX)
  shakedown_find_dependency(${package})
endforeach()

# CUDA Experimental lies among CCCL's other headers in an install, and apart in a source tree.
# Asking for the component "cudax" would fail on conda-forge's layout.
find_path(SHAKEDOWN_CUDAX_INCLUDE cuda/experimental/graph.cuh NO_CACHE NO_DEFAULT_PATH
  PATHS "${CCCL_DIR}/../../.." PATH_SUFFIXES include/cccl include cudax/include)
# A property, so that a parent project's samples have it too.
set_property(GLOBAL PROPERTY SHAKEDOWN_CUDAX_INCLUDE "${SHAKEDOWN_CUDAX_INCLUDE}")

add_subdirectory("${SHAKEDOWN_ROOT}/common" "${CMAKE_CURRENT_BINARY_DIR}/common")

_shakedown_enable_testing()
