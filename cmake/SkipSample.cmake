# A sample that this toolkit or CCCL cannot compile becomes a program that skips, and says why.

# nvcc is asked, since CPATH and its flags count too. The test always stops at an #error, which is
# quick enough to repeat at each configure, and so that no other failure is taken for an absence.
function(_shakedown_lacks_header lacks header)
  get_directory_property(folders INCLUDE_DIRECTORIES)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual) # one is enough
  try_compile(ignored SOURCE_FROM_CONTENT header.cu
    "#if __has_include(<${header}>)\n#error present\n#else\n#error absent\n#endif\n"
    NO_CACHE OUTPUT_VARIABLE said
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${folders};${CUDAToolkit_INCLUDE_DIRS}")
  string(REGEX MATCH "error:? absent" absent "${said}")
  set(${lacks} "${absent}" PARENT_SCOPE)
endfunction()

# Sets `lacking` to what the build needs and what it has instead, or to nothing. It reads the
# variables of add_sample().
function(_shakedown_find_lack lacking cccl_version)
  set(${lacking} "" PARENT_SCOPE)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" toolkit "${CMAKE_CUDA_COMPILER_VERSION}")
  if(arg_MIN_TOOLKIT AND toolkit VERSION_LESS arg_MIN_TOOLKIT)
    set(${lacking} "CUDA Toolkit ${arg_MIN_TOOLKIT} or newer" "${toolkit}" PARENT_SCOPE)
  elseif(NOT cccl_version)
    set(${lacking} "a CCCL that has CUDA Experimental" "none for CUDA Toolkit ${toolkit}" PARENT_SCOPE)
  elseif(arg_MIN_CCCL AND cccl_version VERSION_LESS arg_MIN_CCCL)
    set(${lacking} "CCCL ${arg_MIN_CCCL} or newer" "${cccl_version}" PARENT_SCOPE)
  elseif(arg_HEADER)
    _shakedown_lacks_header(lacks ${arg_HEADER})
    if(lacks)
      set(${lacking} "the header <${arg_HEADER}>" "none on the include path" PARENT_SCOPE)
    endif()
  endif()
endfunction()

# It takes effect at the end of the folder, since what the sample's own CMakeLists.txt adds to the
# target may need the missing thing too.
function(_shakedown_skip_later target sample)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _shakedown_skip ${target} ${sample})")
endfunction()

function(_shakedown_skip target sample)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${sample}")
  set_target_properties(${target} PROPERTIES SOURCES "${stem}_skip.cu;${stem}_identity.cpp"
    COMPILE_OPTIONS "" LINK_OPTIONS "" LINK_LIBRARIES Shakedown::common SHAKEDOWN_INSTRUCTIONS ""
    CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
endfunction()
