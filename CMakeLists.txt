cmake_minimum_required(VERSION 3.25)
project(Shakedown VERSION 0.3.0 LANGUAGES NONE)

set(SHAKEDOWN_BOOK "" CACHE PATH "Make only the book, in this folder")
include(tools/book/Book.cmake)
if(SHAKEDOWN_BOOK)
  return()
endif()

include(cmake/Shakedown.cmake)
# The samples ask for the package, and must not find an installed copy of it.
set(Shakedown_DIR "${CMAKE_CURRENT_SOURCE_DIR}/cmake")
# Or CMake 3.27 and later would warn that find_package() ignores SHAKEDOWN_ROOT.
set(CMAKE_POLICY_DEFAULT_CMP0144 NEW)

include(cmake/ChooseSamples.cmake)
_shakedown_choose_samples(sample_folders)
foreach(sample_folder IN LISTS sample_folders)
  add_subdirectory("${sample_folder}")
endforeach()

add_subdirectory(tools/shakedown)
add_subdirectory(tools/docs)
include(cmake/Workflows.cmake)

# Otherwise Make's "Built target" would follow the verdict.
if(PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
endif()

option(SHAKEDOWN_INSTALL "Have install rules" ${PROJECT_IS_TOP_LEVEL})
if(SHAKEDOWN_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()

option(SHAKEDOWN_BUILD_TESTS "Build the tests of the suite itself" ${PROJECT_IS_TOP_LEVEL})
if(SHAKEDOWN_BUILD_TESTS AND NOT SHAKEDOWN_ONLY) # they take every sample to be there
  add_subdirectory(tests)
endif()
