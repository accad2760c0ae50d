# Writes bin/samples.json, from which the shakedown command learns what add_sample() has registered.
# It holds no path, so the folder can be moved.

function(_shakedown_json_string out text)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
  string(REGEX REPLACE "[\t\r\n]" " " text "${text}")
  set(${out} "\"${text}\"" PARENT_SCOPE)
endfunction()

function(_shakedown_json_array out items)
  set(quoted "")
  foreach(item IN LISTS items)
    _shakedown_json_string(item "${item}")
    list(APPEND quoted "${item}")
  endforeach()
  list(JOIN quoted ", " quoted)
  set(${out} "[${quoted}]" PARENT_SCOPE)
endfunction()

# The architectures by number. None if they are not known: the doctor then leaves it to the samples.
function(_shakedown_list_architectures out)
  set(list "${CMAKE_CUDA_ARCHITECTURES}")
  if(list STREQUAL "native")
    set(list "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
  elseif(list MATCHES "^all(-major)?$")
    # Only nvcc knows what these mean.
    execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --dryrun -arch=${list} -x cu -c /dev/null
                    OUTPUT_VARIABLE steps ERROR_VARIABLE steps)
    string(REGEX MATCHALL "kind=(elf|ptx),sm=[0-9]+" list "${steps}")
    list(TRANSFORM list REPLACE "kind=elf,sm=(.+)" "\\1-real")
    list(TRANSFORM list REPLACE "kind=ptx,sm=(.+)" "\\1-virtual")
  endif()
  if(NOT list MATCHES "^[0-9]" OR CMAKE_CUDA_FLAGS MATCHES "arch")
    set(list "")
  endif()
  set(${out} "${list}" PARENT_SCOPE)
endfunction()

function(_shakedown_write_catalog)
  get_property(head GLOBAL PROPERTY SHAKEDOWN_CATALOG_HEAD)
  get_property(entries GLOBAL PROPERTY SHAKEDOWN_CATALOG_ENTRIES)
  file(WRITE "${CMAKE_BINARY_DIR}/bin/samples.json" "{${head}, \"samples\": [\n${entries}\n]}\n")
endfunction()

# It reads the variables of add_sample().
function(_shakedown_add_to_catalog)
  get_property(started GLOBAL PROPERTY SHAKEDOWN_CATALOG_HEAD SET)
  if(started)
    set_property(GLOBAL APPEND_STRING PROPERTY SHAKEDOWN_CATALOG_ENTRIES ",\n")
  else()
    _shakedown_list_architectures(architectures)
    _shakedown_json_array(architectures "${architectures}")
    string(REGEX MATCH "^[0-9]+\\.[0-9]+" toolkit "${CMAKE_CUDA_COMPILER_VERSION}")
    set_property(GLOBAL PROPERTY SHAKEDOWN_CATALOG_HEAD
      "\"schema\": 1, \"toolkit\": \"${toolkit}\", \"architectures\": ${architectures}")
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _shakedown_write_catalog)
  endif()
  _shakedown_json_string(topic "${arg_TOPIC}")
  _shakedown_json_string(summary "${arg_SUMMARY}")
  _shakedown_json_array(needs "${needs}")
  string(TOLOWER "\"quick\": ${arg_QUICK}" facts)
  # A call with none of these may be older than they are, so their absence does not mean "no".
  if(arg_ORDER OR arg_REQUIRES OR arg_EVERY_GPU OR arg_ALONE)
    string(TOLOWER "${facts}, \"every_gpu\": ${arg_EVERY_GPU}, \"alone\": ${arg_ALONE}" facts)
  endif()
  if(arg_ORDER)
    string(APPEND facts ", \"order\": ${arg_ORDER}")
  endif()
  string(CONCAT entry " {\"name\": \"${name}\", \"topic\": ${topic}, ${facts},\n"
                      "  \"summary\": ${summary},\n  \"needs\": ${needs}}")
  set_property(GLOBAL APPEND_STRING PROPERTY SHAKEDOWN_CATALOG_ENTRIES "${entry}")
endfunction()
