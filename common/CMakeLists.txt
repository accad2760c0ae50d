add_library(shakedown_common STATIC
  src/channel.cpp
  src/compare.cpp
  src/context.cpp
  src/diagnosis.cpp
  src/gpu.cpp
  src/host_memory.cpp
  src/numa.cpp
  src/options.cpp
  src/partner.cpp
  src/pattern.cpp
  src/report.cpp
  src/runner.cpp
  src/session.cpp
  src/shares.cpp
  src/sweeper.cpp)
add_library(Shakedown::common ALIAS shakedown_common)

target_include_directories(shakedown_common PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(shakedown_common
  PUBLIC CCCL::CCCL
  PRIVATE CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads
          ${CMAKE_DL_LIBS})
# Samples get fmt's headers without FMT_HEADER_ONLY: see sample/format.hpp.
target_include_directories(shakedown_common SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS}
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
shakedown_enable_warnings(shakedown_common)

target_compile_features(shakedown_common PRIVATE cxx_std_20)
_shakedown_require_cxx20(shakedown_common)

# Linking to common gives it the include path of a sample.
add_library(shakedown_cccl_version OBJECT src/cccl_version.cu)
target_link_libraries(shakedown_cccl_version PRIVATE shakedown_common)
