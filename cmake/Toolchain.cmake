# Checks the compilers, enables C++ and CUDA, and chooses the GPU architectures. The checks come
# before CUDA is enabled, because CMake's own failure there is a page of compiler output.

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

enable_language(CXX)

function(_shakedown_check_host_compiler compiler)
  execute_process(COMMAND "${compiler}" -x c++ -dM -E /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  # Clang defines __GNUC__ too, so it is asked about first.
  if(macros MATCHES "define __clang_major__ ([0-9]+)")
    set(family clang++)
    set(oldest 16)
  elseif(macros MATCHES "define __GNUC__ ([0-9]+)")
    set(family g++)
    set(oldest 11)
  else()
    return()
  endif()
  if(CMAKE_MATCH_1 LESS oldest)
    message(FATAL_ERROR
      " The C++ compiler is too old: ${compiler} is ${family} ${CMAKE_MATCH_1}.\n"
      " The samples are C++20 and need ${family} ${oldest} or newer.\n"
      " Install one, set CXX to it, and configure again with --fresh.")
  endif()
endfunction()

function(_shakedown_find_nvcc)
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
    return()
  endif()
  message(FATAL_ERROR
    " ${problem}\n"
    " The samples need CUDA Toolkit 13.0 or newer.\n"
    " Install it, set CUDACXX to its nvcc, and configure again with --fresh.")
endfunction()

function(_shakedown_use_cxx_for_cuda)
  # conda tells nvcc the compiler in this way, and nvcc warns of each file if it is told again.
  if("$ENV{NVCC_PREPEND_FLAGS}" MATCHES "-ccbin[= ]([^ ]+)")
    get_filename_component(named "${CMAKE_MATCH_1}" PROGRAM)
    if(named STREQUAL CMAKE_CXX_COMPILER)
      unset(CMAKE_CUDA_HOST_COMPILER PARENT_SCOPE)
      return()
    endif()
  endif()
  set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}" PARENT_SCOPE)
endfunction()

# common and the samples are linked together, so one host compiler must build both.
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}")
endif()
if(NOT CMAKE_CUDA_HOST_COMPILER)
  _shakedown_use_cxx_for_cuda()
endif()
_shakedown_check_host_compiler("${CMAKE_CXX_COMPILER}")
if(CMAKE_CUDA_HOST_COMPILER)
  _shakedown_check_host_compiler("${CMAKE_CUDA_HOST_COMPILER}")
endif()
_shakedown_find_nvcc()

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
