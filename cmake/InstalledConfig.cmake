# find_package(Shakedown) in an install: the compilers, Shakedown::common and add_sample().
# Every path is relative to this file, so the install can be moved.
if(TARGET Shakedown::common)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Catalog.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddSample.cmake")

block()
  get_filename_component(prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  set(headers "${prefix}/include/shakedown")
  set_property(GLOBAL PROPERTY SHAKEDOWN_DOWNLOADS "${headers}")
  _shakedown_get_cccl(version cccl CCCL)

  # Not SYSTEM, or the toolkit's own older CCCL would come first on the include path.
  add_library(Shakedown::common STATIC IMPORTED)
  set_target_properties(Shakedown::common PROPERTIES
    SYSTEM OFF
    IMPORTED_LOCATION "${prefix}/lib/shakedown/libshakedown_common.a"
    IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
  target_include_directories(Shakedown::common INTERFACE "${headers}" ${cccl})
  target_include_directories(Shakedown::common SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(Shakedown::common INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
  _shakedown_require_cxx20(Shakedown::common)
endblock()

_shakedown_enable_testing()
