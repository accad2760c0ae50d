# add_mistake(<name> SUMMARY <one line> [FILE <file>] REPLACE <text> WITH <text>
#             GIVES mismatch|error|memcheck|racecheck SAYS <regex> [ARGS <argument>...])
#
# Declares a mistake in the folder's sample: an edit of main.cu, or of FILE, in which <text> occurs
# once. The target <sample>.<name> builds the edited copy, runs it, and requires that it ends as
# GIVES says, with output that matches SAYS. Nothing else builds it.
#
# The global property SHAKEDOWN_MISTAKES lists those targets. Each has the properties
# SHAKEDOWN_SAMPLE, SHAKEDOWN_EDIT (a script that applies it), SHAKEDOWN_EXPECTED and SHAKEDOWN_ARGS.
if(POLICY CMP0174)
  cmake_policy(SET CMP0174 NEW) # WITH may be empty
endif()

function(add_mistake name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SUMMARY;FILE;REPLACE;WITH;GIVES;SAYS" "ARGS")
  get_property(sample DIRECTORY PROPERTY SHAKEDOWN_SAMPLE)
  if(arg_UNPARSED_ARGUMENTS OR NOT sample OR NOT name MATCHES "^[a-z0-9_]+$" OR NOT arg_SUMMARY
     OR NOT DEFINED arg_REPLACE OR NOT DEFINED arg_SAYS
     OR NOT "${arg_GIVES}" MATCHES "^(mismatch|error|memcheck|racecheck)$")
    message(FATAL_ERROR
      " Usage, after add_sample():\n"
      " add_mistake(<lower_case_name> SUMMARY <one line> [FILE <file>] REPLACE <text> WITH <text>\n"
      "   GIVES mismatch|error|memcheck|racecheck SAYS <regex> [ARGS <argument>...])")
  endif()
  if(NOT arg_FILE)
    set(arg_FILE main.cu)
  endif()
  set(target ${sample}.${name})
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/${name}")

  # Headers are found beside the file that includes them, so they are all copied.
  file(GLOB sources *.cu *.cuh *.hpp)
  get_target_property(others ${sample} SOURCES)
  list(POP_FRONT others source)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/mistake.cmake.in" ${name}.cmake @ONLY)
  add_custom_command(OUTPUT "${copy}/${source}"
    COMMAND "${CMAKE_COMMAND}" "-DCOPY=${copy}" -P "${copy}.cmake"
    DEPENDS ${sources} "${copy}.cmake" COMMENT "${target}: ${arg_SUMMARY}" VERBATIM)
  add_executable(${target}.program EXCLUDE_FROM_ALL "${copy}/${source}" ${others})
  foreach(property IN ITEMS COMPILE_OPTIONS CUDA_ARCHITECTURES CUDA_SEPARABLE_COMPILATION
                            COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
    get_property(value TARGET ${sample} PROPERTY ${property})
    set_property(TARGET ${target}.program PROPERTY ${property} "${value}")
  endforeach()
  # A mistake may well leave something unused.
  set_target_properties(${target}.program PROPERTIES COMPILE_WARNING_AS_ERROR OFF
    OUTPUT_NAME ${target})
  _shakedown_put_in(${target}.program mistakes)
  get_property(lacking DIRECTORY PROPERTY SHAKEDOWN_LACKING)
  if(lacking)
    _shakedown_skip_later(${target}.program ${sample})
  endif()

  find_program(SHAKEDOWN_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")
  set(expected bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect_mistake.sh" "${SHAKEDOWN_SANITIZER}"
      ${arg_GIVES} "${arg_SAYS}")
  add_custom_target(${target} COMMAND ${expected} $<TARGET_FILE:${target}.program> ${arg_ARGS}
                    USES_TERMINAL VERBATIM)
  set_target_properties(${target} PROPERTIES SHAKEDOWN_SAMPLE ${sample}
    SHAKEDOWN_EDIT "${copy}.cmake" SHAKEDOWN_EXPECTED "${expected}" SHAKEDOWN_ARGS "${arg_ARGS}")
  set_property(GLOBAL APPEND PROPERTY SHAKEDOWN_MISTAKES ${target})
endfunction()
