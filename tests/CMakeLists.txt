shakedown_find_dependency(doctest)
get_property(samples GLOBAL PROPERTY SHAKEDOWN_SAMPLES)

# Not CMAKE_CXX_STANDARD: CUDA would inherit it, which CMake 3.25.1 cannot do for C++20.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-std=c++20>)

# A doctest program that may use all of common, published or not.
function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_main test_support Shakedown::common)
  target_include_directories(${name} PRIVATE "${SHAKEDOWN_ROOT}/common")
  shakedown_enable_warnings(${name})
endfunction()

add_subdirectory(support)
add_subdirectory(fakes)
add_subdirectory(python)
add_subdirectory(unit)
add_subdirectory(runner)
add_subdirectory(samples)
add_subdirectory(contract)
add_subdirectory(configure)
add_subdirectory(faults)
add_subdirectory(sanitizer)
add_subdirectory(tool)
if(SHAKEDOWN_INSTALL)
  add_subdirectory(package)
  add_subdirectory(fleet)
endif()
