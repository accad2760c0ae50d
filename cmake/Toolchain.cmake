# Finds nvcc, enables C++ and CUDA, and chooses the GPU architectures.

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config AND Release IN_LIST CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_DEFAULT_BUILD_TYPE Release CACHE STRING "Build type without --config")
  elseif(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

enable_language(CXX)
include("${CMAKE_CURRENT_LIST_DIR}/HostCompiler.cmake")

function(_shakedown_find_nvcc out)
  set(nvcc "${CMAKE_CUDA_COMPILER}")
  if(NOT nvcc AND NOT "$ENV{CUDACXX}" STREQUAL "")
    get_filename_component(nvcc "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS ignored)
  elseif(NOT nvcc)
    # NVIDIA's installers leave the toolkit off PATH.
    find_program(found nvcc NO_CACHE PATH_SUFFIXES bin
      HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
      PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda)
    set(nvcc "${found}")
  endif()

  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)")
    set(problem "No working nvcc was found.")
  elseif(CMAKE_MATCH_1 VERSION_LESS 13.0)
    set(problem "The CUDA Toolkit is too old: ${nvcc} is version ${CMAKE_MATCH_1}.")
  else()
    if(found)
      set(CMAKE_CUDA_COMPILER "${found}" CACHE FILEPATH "CUDA compiler")
    endif()
    set(${out} "${nvcc}" PARENT_SCOPE)
    return()
  endif()
  message(FATAL_ERROR
    " ${problem}\n"
    " The samples need CUDA Toolkit 13.0 or newer.\n"
    " Install it, set CUDACXX to its nvcc, and configure again with --fresh.")
endfunction()

block(PROPAGATE CMAKE_CUDA_HOST_COMPILER)
  _shakedown_find_nvcc(nvcc)
  _shakedown_choose_host_compiler("${nvcc}")
endblock()

# Our default stays out of the cache, so that the user's choice also wins in an existing build.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
endif()
if(DEFINED CMAKE_CUDA_ARCHITECTURES)
  enable_language(CUDA)
elseif(SHAKEDOWN_DEFAULT_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES "${SHAKEDOWN_DEFAULT_ARCHITECTURES}")
  enable_language(CUDA)
else()
  # PTX for the oldest GPU that CUDA 13 supports: the driver compiles it for any later one.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
  enable_language(CUDA)
  if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
    set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
  endif()
endif()
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

# A parent project chooses its own launcher.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  find_program(SHAKEDOWN_CCACHE ccache DOC "The compiler cache to use; OFF for none")
  foreach(language IN ITEMS CXX CUDA)
    if(SHAKEDOWN_CCACHE AND NOT CMAKE_${language}_COMPILER_LAUNCHER)
      set(CMAKE_${language}_COMPILER_LAUNCHER "${SHAKEDOWN_CCACHE}")
    endif()
  endforeach()
  # As later CMakes spell it. ccache sees no path in 3.25's -isystem=, and so misses in a new clone.
  set(CMAKE_INCLUDE_SYSTEM_FLAG_CUDA "-isystem ")
endif()

find_package(CUDAToolkit REQUIRED)
find_package(Threads REQUIRED)

function(shakedown_enable_warnings target)
  set(warnings -Wall -Wextra -Wshadow -Wconversion)
  list(JOIN warnings "," for_nvcc)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${for_nvcc}>")
endfunction()

# In every configuration, since the command looks for the samples and samples.json beside itself. A
# generator expression keeps a generator from adding a folder for each.
function(_shakedown_put_in target folder)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/${folder}>")
endfunction()

# For host code that mostly waits, and on which the full optimizer would double the time to build.
function(_shakedown_optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
endfunction()

# Of whatever links to the target.
function(_shakedown_require_cxx20 target)
  # CMake 3.25.1 does not know that nvcc has C++20, and rejects cuda_std_20.
  if("cuda_std_20" IN_LIST CMAKE_CUDA_COMPILE_FEATURES)
    target_compile_features(${target} INTERFACE cxx_std_20 cuda_std_20)
  else()
    target_compile_options(${target} INTERFACE -std=c++20)
  endif()
endfunction()
