# Everything that a sample needs: compilers, dependencies, the common library and add_sample().
# The top-level project includes this file, and so does a sample that is built alone.
include_guard(GLOBAL)

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH SHAKEDOWN_ROOT)

include("${CMAKE_CURRENT_LIST_DIR}/Toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Catalog.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddSample.cmake")

_shakedown_choose_cccl(CCCL)
foreach(package IN ITEMS CLI11 nlohmann_json fmt NVTX)
  shakedown_find_dependency(${package})
endforeach()

add_subdirectory("${SHAKEDOWN_ROOT}/common" "${CMAKE_CURRENT_BINARY_DIR}/common")

_shakedown_enable_testing()
