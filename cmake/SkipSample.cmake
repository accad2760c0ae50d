# A sample that this toolkit or CCCL cannot compile becomes a program that skips, and says why.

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
