cmake_minimum_required(VERSION 3.25)
project(Shakedown VERSION 0.1.0 LANGUAGES NONE)

include(cmake/Shakedown.cmake)

file(GLOB sample_lists CONFIGURE_DEPENDS samples/*/*/CMakeLists.txt)
foreach(sample_list IN LISTS sample_lists)
  cmake_path(GET sample_list PARENT_PATH sample_folder)
  add_subdirectory("${sample_folder}")
endforeach()

add_subdirectory(tools/shakedown)

# Otherwise Make's "Built target" would follow the verdict.
if(PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
endif()

option(SHAKEDOWN_BUILD_TESTS "Build the tests of the suite itself" ${PROJECT_IS_TOP_LEVEL})
if(SHAKEDOWN_BUILD_TESTS)
  add_subdirectory(tests)
endif()
