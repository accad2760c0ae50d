# Puts the pinned PACKAGE into PREFIX, from conda-forge or else from git, working in WORK. If neither
# works it leaves no PREFIX, and says what it tried on standard error.
# It is a script, so that it can also run during the build, and a failure need not end a configure.
cmake_minimum_required(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/Pins.cmake")
_shakedown_read_pin(${PACKAGE})
set(ENV{GIT_TERMINAL_PROMPT} 0)

# So that PREFIX never holds half a package.
cmake_path(GET PREFIX PARENT_PATH parent)
set(scratch "${parent}/.partial-${PACKAGE}")

# Runs a command, unless an earlier one of this route has failed.
macro(step)
  if(NOT failed)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE said ERROR_VARIABLE said INPUT_FILE /dev/null
                    TIMEOUT 900 RESULT_VARIABLE failed)
    file(APPEND "${log}" "${said}")
  endif()
endmacro()

macro(from_conda)
  step("${conda}" create --yes --prefix "${scratch}" --override-channels --channel conda-forge
       --no-deps ${pin_CONDA})
  file(GLOB elsewhere "${scratch}/targets/*/include") # as in NVIDIA's packages
  if(elsewhere AND NOT failed)
    file(COPY ${elsewhere} DESTINATION "${scratch}")
  endif()
endmacro()

macro(from_git)
  step(git init --quiet "${WORK}/source")
  step(git -C "${WORK}/source" fetch --depth=1 ${pin_GIT} ${pin_COMMIT})
  step(git -C "${WORK}/source" checkout --quiet ${pin_COMMIT})
  if(NOT pin_SOURCE)
    # JSON_DIR is the nlohmann_json that the build uses, which inja must use too.
    step("${CMAKE_COMMAND}" -S "${WORK}/source" -B "${WORK}/build" -G "${GENERATOR}" ${pin_OPTIONS}
         "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_INSTALL_PREFIX=${scratch}"
         -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POLICY_VERSION_MINIMUM=3.5
         "-Dnlohmann_json_DIR=${JSON_DIR}")
    step("${CMAKE_COMMAND}" --build "${WORK}/build" --target install)
  elseif(NOT failed)
    string(REGEX MATCH "^[^/]+" header_or_folder "${pin_HEADER}")
    file(COPY "${WORK}/source/${pin_SOURCE}/${header_or_folder}" DESTINATION "${scratch}/include")
  endif()
endmacro()

find_program(conda NAMES micromamba mamba conda NO_CACHE)
set(routes "")
if(pin_CONDA AND conda)
  list(APPEND routes conda)
endif()
if(pin_GIT)
  list(APPEND routes git)
endif()

# Several builds may share the folder.
file(LOCK "${parent}" DIRECTORY RESULT_VARIABLE ignored)
set(tried "")
foreach(route IN LISTS routes)
  if(EXISTS "${PREFIX}")
    return()
  endif()
  message(STATUS "Getting ${PACKAGE} from ${route}")
  set(log "${WORK}-${route}.log")
  set(failed "")
  file(WRITE "${log}" "")
  file(REMOVE_RECURSE "${scratch}" "${WORK}")
  cmake_language(CALL from_${route})
  if(NOT failed AND EXISTS "${scratch}")
    file(RENAME "${scratch}" "${PREFIX}")
  endif()
  file(REMOVE_RECURSE "${scratch}" "${WORK}")
  string(APPEND tried "\n   ${route} failed: see ${log}")
endforeach()

if(NOT EXISTS "${PREFIX}" AND REQUIRED)
  _shakedown_refuse_missing(${PACKAGE} ${pin_OLDEST} "${tried}")
elseif(NOT EXISTS "${PREFIX}")
  message("${tried}")
endif()
