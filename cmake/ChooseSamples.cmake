# Which of the samples a build, and so its install and its packages, holds.
set(SHAKEDOWN_ONLY "" CACHE STRING "Build only these samples and topics, with commas; empty for all")

function(_shakedown_choose_samples out)
  file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${SHAKEDOWN_ROOT}"
       "${SHAKEDOWN_ROOT}/samples/*/*/CMakeLists.txt")
  list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
  string(REPLACE "," ";" wanted "${SHAKEDOWN_ONLY}")

  set(chosen "")
  set(unknown ${wanted})
  foreach(folder IN LISTS folders)
    string(REGEX MATCH "^samples/([^/]+)/([^/]+)$" folder "${folder}")
    if("${wanted}" STREQUAL "" OR CMAKE_MATCH_1 IN_LIST wanted OR CMAKE_MATCH_2 IN_LIST wanted)
      list(APPEND chosen "${folder}")
      list(REMOVE_ITEM unknown "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
    endif()
  endforeach()
  if(NOT "${unknown}" STREQUAL "" OR NOT chosen)
    message(FATAL_ERROR "SHAKEDOWN_ONLY names \"${unknown}\", which is no sample and no topic.")
  endif()
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()
