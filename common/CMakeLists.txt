# Building one sample builds all of this, and most of that time would go on reading the same headers
# for each file. So each part is compiled as one file, unless an editor or a linter wants a command
# for every source.
function(_shakedown_add_part name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PUBLIC .)
  target_include_directories(${name} SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${name} PUBLIC shakedown_fmt)
  target_compile_features(${name} PUBLIC cxx_std_20)
  shakedown_enable_warnings(${name})
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# What the samples share with the shakedown command. It needs no CUDA runtime and no CCCL.
_shakedown_add_part(shakedown_core
  core/format.cpp # first: its macro must come before any header of fmt
  core/code.cpp
  core/driver.cpp
  core/fork.cpp
  core/json_input.cpp
  core/resources.cpp
  core/result.cpp
  core/result_json.cpp
  core/text.cpp
  core/timeline.cpp)
target_link_libraries(shakedown_core PUBLIC shakedown_nlohmann_json ${CMAKE_DL_LIBS})
_shakedown_optimize_lightly(shakedown_core)
# But a report on a fleet spends half of its time in the parser.
set_source_files_properties(core/json_input.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release,RelWithDebInfo>:-O3>)

# It includes nothing of CCCL, so that each sample may have another copy.
_shakedown_add_part(shakedown_runner
  runner/exceptions.cpp
  runner/gpu.cpp
  runner/leftover_files.cpp
  runner/numa.cpp
  runner/options.cpp
  runner/partner.cpp
  runner/profiler_range.cpp
  runner/requirements.cpp
  runner/runner.cpp
  runner/session.cpp
  runner/shares.cpp
  runner/size.cpp
  runner/turn.cpp)
target_link_libraries(shakedown_runner PRIVATE shakedown_CLI11 shakedown_NVTX)
_shakedown_optimize_lightly(shakedown_runner)

add_library(shakedown_common STATIC
  $<TARGET_OBJECTS:shakedown_core>
  $<TARGET_OBJECTS:shakedown_runner>)
add_library(Shakedown::common ALIAS shakedown_common)
target_link_libraries(shakedown_common PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
_shakedown_require_cxx20(shakedown_common)

# CCCL is not SYSTEM, or the toolkit's own older copy would come first on the include path.
_shakedown_get_cccl(version cccl CCCL)
target_include_directories(shakedown_common PUBLIC . ${cccl})
target_include_directories(shakedown_common SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})

# Linking to common gives it the include path of a sample.
add_library(shakedown_cccl_version OBJECT runner/cccl_version.cu)
target_link_libraries(shakedown_cccl_version PRIVATE shakedown_common)
