# CTest says that a case was skipped, but not why. This script runs in the build folder after the
# last case and prints each reason once, from the "SKIP name: reason" lines of CTest's log.
cmake_minimum_required(VERSION 3.25)

# The log has a temporary name until CTest ends. An interrupted run may have left an older one.
file(GLOB logs "Testing/Temporary/LastTest.log.tmp*")
set(newest "")
foreach(log IN LISTS logs)
  if(NOT newest OR "${log}" IS_NEWER_THAN "${newest}")
    set(newest "${log}")
  endif()
endforeach()
if(NOT newest)
  return()
endif()

file(STRINGS "${newest}" skips REGEX "^SKIP [^ ]+: " ENCODING UTF-8)
set(keys "")
foreach(skip IN LISTS skips)
  string(REGEX MATCH "^SKIP ([^ ]+): (.*)" _ "${skip}")
  string(MD5 key "${CMAKE_MATCH_2}")
  set(reason_${key} "${CMAKE_MATCH_2}")
  list(APPEND names_${key} "${CMAKE_MATCH_1}")
  list(APPEND keys ${key})
endforeach()

list(REMOVE_DUPLICATES keys)
foreach(key IN LISTS keys)
  list(REMOVE_DUPLICATES names_${key})
  list(JOIN names_${key} ", " names)
  message("\nSkipped: ${names}\nReason:  ${reason_${key}}")
endforeach()
