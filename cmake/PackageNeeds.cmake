# CPack runs this before it packs. With SHAKEDOWN_GLIBC, it refuses a program that would not start
# on a machine which has that C library and nothing else.
cmake_minimum_required(VERSION 3.25)
if(NOT CPACK_SHAKEDOWN_GLIBC)
  return()
endif()

function(_shakedown_excess_needs out program)
  execute_process(OUTPUT_VARIABLE elf COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C
            "${CPACK_SHAKEDOWN_READELF}" --wide --dynamic --version-info "${program}")

  string(REGEX MATCHALL "Shared library: \\[[^]]+\\]" excess "${elf}")
  list(TRANSFORM excess REPLACE ".*\\[(.+)\\]" "\\1")
  list(FILTER excess EXCLUDE REGEX "^(lib(c|m|dl|rt|pthread)|ld-linux-[a-z0-9-]+)\\.so\\.[0-9]$")

  # One without a number, such as GLIBC_ABI_DT_RELR, is refused too.
  string(REGEX MATCHALL "Name: GLIBC_[^ ]+" versions "${elf}")
  list(TRANSFORM versions REPLACE "Name: GLIBC_" "")
  list(REMOVE_DUPLICATES versions)
  foreach(version IN LISTS versions)
    if(NOT version MATCHES "^[0-9.]+$" OR version VERSION_GREATER CPACK_SHAKEDOWN_GLIBC)
      list(APPEND excess GLIBC_${version})
    endif()
  endforeach()

  if(elf MATCHES "Library r(un)?path: \\[([^]]*)\\]")
    list(APPEND excess "the folder ${CMAKE_MATCH_2}")
  endif()
  list(JOIN excess ", " excess)
  set(${out} "${excess}" PARENT_SCOPE)
endfunction()

block()
  set(refused "")
  file(GLOB_RECURSE files RELATIVE "${CPACK_TEMPORARY_DIRECTORY}" "${CPACK_TEMPORARY_DIRECTORY}/*")
  foreach(file IN LISTS files)
    file(READ "${CPACK_TEMPORARY_DIRECTORY}/${file}" magic LIMIT 4 HEX)
    if(magic STREQUAL "7f454c46")
      _shakedown_excess_needs(excess "${CPACK_TEMPORARY_DIRECTORY}/${file}")
      if(excess)
        string(APPEND refused "\n   ${file} needs ${excess}")
      endif()
    endif()
  endforeach()
  if(refused)
    message(FATAL_ERROR " The packages may need glibc ${CPACK_SHAKEDOWN_GLIBC} and no more:${refused}")
  endif()
endblock()
