# The targets that the presets build. A preset can only name a fixed number of jobs, so each of these
# starts the build tool again, with a number that fits the machine.
include("${CMAKE_CURRENT_LIST_DIR}/Jobs.cmake")

set(SHAKEDOWN_JOBS "" CACHE STRING "How many jobs the presets run; empty to fit the machine")
set(jobs "${SHAKEDOWN_JOBS}")
if(jobs STREQUAL "")
  _shakedown_jobs_for_this_machine(jobs)
elseif(NOT jobs MATCHES "^[1-9][0-9]*$")
  message(FATAL_ERROR "SHAKEDOWN_JOBS is \"${jobs}\", which is not a number of jobs.")
endif()
set(build "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MAKELEVEL
          "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --parallel ${jobs}
          $<$<BOOL:$<CONFIG>>:--config=$<CONFIG>>)

add_custom_target(shakedown_all COMMAND ${build} USES_TERMINAL VERBATIM COMMAND_EXPAND_LISTS)

get_property(samples GLOBAL PROPERTY SHAKEDOWN_SAMPLES)
add_custom_target(shakedown_programs)
add_dependencies(shakedown_programs shakedown ${samples})

# A sample that does not compile must not keep the rest from running, though the preset then fails.
set(keep_going -k)
if(CMAKE_GENERATOR MATCHES Ninja)
  set(keep_going -k0)
endif()
add_custom_target(shakedown_run
  COMMAND bash "${CMAKE_CURRENT_LIST_DIR}/build_and_run.sh" "${CMAKE_BINARY_DIR}/bin/shakedown"
          ${build} --target shakedown_programs -- ${keep_going}
  USES_TERMINAL VERBATIM COMMAND_EXPAND_LISTS)
