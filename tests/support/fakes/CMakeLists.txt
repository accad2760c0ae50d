# A fake driver, for LD_LIBRARY_PATH. settings.hpp lists what steers it.
add_library(fake_cuda SHARED cuda_devices.cpp cuda_memory.cpp)
target_link_options(fake_cuda PRIVATE -Wl,-Bsymbolic) # as the real one is
add_library(fake_nvidia-ml MODULE nvml_boards.cpp nvml_health.cpp)
target_link_libraries(fake_nvidia-ml PRIVATE shakedown_NVML)
foreach(library IN ITEMS cuda nvidia-ml)
  set_target_properties(fake_${library} PROPERTIES
    OUTPUT_NAME ${library} SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY driver)
  target_include_directories(fake_${library} SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  shakedown_enable_warnings(fake_${library})
endforeach()

add_library(hide_libcuda MODULE hide_libcuda.cpp)
add_library(hide_installed MODULE hide_installed.cpp)
add_library(fake_host MODULE host.cpp)
target_compile_options(fake_host PRIVATE -U_FORTIFY_SOURCE) # with which the headers define open()
add_library(fake_library MODULE library.cpp)
add_library(fake_profiler MODULE profiler.cpp)
target_link_libraries(fake_profiler PRIVATE shakedown_NVTX)
set(modules hide_libcuda hide_installed fake_host fake_library fake_profiler)
foreach(module IN LISTS modules)
  shakedown_enable_warnings(${module})
endforeach()

find_file(stub libcuda.so NO_CACHE NO_DEFAULT_PATH PATH_SUFFIXES stubs
  PATHS "${CUDAToolkit_LIBRARY_DIR}" ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
set(toolkit_stub "${stub}" PARENT_SCOPE)

# Linking to this tells a C++ test where they are.
add_library(fakes INTERFACE)
add_dependencies(fakes fake_cuda fake_nvidia-ml ${modules})
target_compile_definitions(fakes INTERFACE
  "FAKE_DRIVER_FOLDER=\"$<TARGET_FILE_DIR:fake_cuda>\""
  "HIDE_DRIVER=\"$<TARGET_FILE:hide_libcuda>\""
  "TOOLKIT_STUB=\"${stub}\"")
