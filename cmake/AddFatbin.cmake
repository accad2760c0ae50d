# add_fatbin(<name> [RELOCATABLE])
#
# Compiles <name>.cu of the calling folder by itself, as a library's maker would, and gives the
# folder's sample the header <name>_image.h, which holds the fat binary as the array <name>_image.
#
# It has native code for each major architecture, whatever the build's are, and PTX for later ones.
# RELOCATABLE leaves it unlinked, and adds the form that link-time optimization needs.
function(add_fatbin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg RELOCATABLE "" "")
  get_property(sample DIRECTORY PROPERTY SHAKEDOWN_SAMPLE)
  if(arg_UNPARSED_ARGUMENTS OR NOT sample OR NOT name MATCHES "^[a-z][a-z0-9_]*$")
    message(FATAL_ERROR
      " Usage, after add_sample() and before add_mistake(): add_fatbin(<name> [RELOCATABLE])")
  endif()

  set(options -gencode arch=compute_75,code=compute_75)
  foreach(major IN ITEMS 75 80 90 100 110 120)
    list(APPEND options -gencode arch=compute_${major},code=sm_${major})
  endforeach()
  if(arg_RELOCATABLE)
    list(APPEND options -rdc=true -gencode arch=compute_75,code=lto_75)
  endif()
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND options "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
  endif()

  find_program(SHAKEDOWN_BIN2C bin2c HINTS "${CUDAToolkit_BIN_DIR}" REQUIRED)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu")
  add_custom_command(OUTPUT ${name}_image.h BYPRODUCTS ${name}.fatbin DEPENDS "${source}"
    COMMAND "${CMAKE_CUDA_COMPILER}" -fatbin ${options} -o ${name}.fatbin "${source}"
    COMMAND "${SHAKEDOWN_BIN2C}" --const --type longlong --name ${name}_image ${name}.fatbin
            > ${name}_image.h
    COMMENT "Building the fat binary ${name}" VERBATIM)

  # A library, so that the sample's mistakes get the same one.
  add_library(${sample}_${name} INTERFACE EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${name}_image.h")
  target_include_directories(${sample}_${name} SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(${sample} PRIVATE ${sample}_${name})
  if(NOT TARGET shakedown_fatbins) # for a linter, which needs the headers and no program
    add_custom_target(shakedown_fatbins)
  endif()
  add_dependencies(shakedown_fatbins ${sample}_${name})
endfunction()
