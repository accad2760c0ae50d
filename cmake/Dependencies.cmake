# shakedown_find_dependency(<package> [LATE | OPTIONAL]) makes the target shakedown_<package> for a package from
# Pins.cmake. It takes a copy that is named, installed or downloaded; failing that, it downloads one.
# With LATE the download waits until something that links to the target is built, so that a build of
# one sample does not get what only the command or the tests use. With OPTIONAL, the target is
# empty if there is no copy.

include("${CMAKE_CURRENT_LIST_DIR}/Pins.cmake")

block()
  set(folder "${SHAKEDOWN_ROOT}/.deps")
  execute_process(COMMAND sh -c [[mkdir -p "$0" && test -w "$0"]] "${folder}"
                  RESULT_VARIABLE read_only ERROR_QUIET)
  if(read_only)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/.deps")
  endif()
  set(SHAKEDOWN_DEPS_DIR "${folder}" CACHE PATH "Where downloaded libraries are kept")
endblock()
# A checkout that cannot be written may still have brought some.
set_property(GLOBAL PROPERTY SHAKEDOWN_DOWNLOADS "${SHAKEDOWN_DEPS_DIR}" "${SHAKEDOWN_ROOT}/.deps")

add_custom_target(shakedown_dependencies)

# A pin's folder has its version, so a download never replaces anything.
function(_shakedown_download_folder out package)
  _shakedown_read_pin(${package})
  if(NOT package MATCHES "-")
    string(REGEX REPLACE ".*=" "${package}-" package "${pin_CONDA}")
  endif()
  set(${out} "${SHAKEDOWN_DEPS_DIR}/${package}" PARENT_SCOPE)
endfunction()

function(_shakedown_download_command out package)
  _shakedown_download_folder(prefix ${package})
  set(${out} "${CMAKE_COMMAND}" "-DPACKAGE=${package}" "-DPREFIX=${prefix}"
    "-DWORK=${CMAKE_BINARY_DIR}/_deps/${package}" "-DGENERATOR=${CMAKE_GENERATOR}"
    "-DCOMPILER=${SHAKEDOWN_CXX}" "-DJSON_DIR=${nlohmann_json_DIR}" ${ARGN}
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Download.cmake" PARENT_SCOPE)
endfunction()

# It adds to the caller's `tried`.
function(_shakedown_download package)
  _shakedown_download_command(command ${package})
  execute_process(COMMAND ${command} ERROR_VARIABLE said ERROR_STRIP_TRAILING_WHITESPACE)
  set(tried "${tried}${said}" PARENT_SCOPE)
endfunction()

macro(_shakedown_search package)
  if(pin_HEADER)
    find_path(${package}_DIR ${pin_HEADER} ${ARGN}
      PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include)
    set(${package}_FOUND "${${package}_DIR}")
  else()
    find_package(${package} ${pin_OLDEST} CONFIG QUIET GLOBAL ${ARGN})
  endif()
endmacro()

function(shakedown_find_dependency package)
  if(TARGET shakedown_${package})
    return()
  endif()
  add_library(shakedown_${package} INTERFACE)
  _shakedown_read_pin(${package})
  get_property(downloads GLOBAL PROPERTY SHAKEDOWN_DOWNLOADS)
  _shakedown_download_folder(prefix ${package})
  list(TRANSFORM downloads APPEND "/${package}*" OUTPUT_VARIABLE patterns)
  file(GLOB copies ${patterns})
  set(local HINTS "${prefix}" ${copies} ${downloads})
  if(pin_HEADER) # not the system's: a distribution's own is too old, and has no version to say so
    list(APPEND local ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
  endif()

  # A copy that the user names is never silently replaced by another.
  set(named ${${package}_ROOT} $ENV{${package}_ROOT})
  if(NOT named AND EXISTS "${${package}_DIR}")
    set(named "${${package}_DIR}")
  endif()
  if(named)
    unset(${package}_DIR CACHE)
    set(local PATHS ${named} NO_DEFAULT_PATH)
  endif()
  _shakedown_search(${package} ${local})

  if(NOT ${package}_FOUND)
    list(POP_FRONT ${package}_CONSIDERED_VERSIONS version)
    if(named)
      _shakedown_refuse_named(${package} ${pin_OLDEST} "${named}" "${version}")
    endif()
    if("LATE" IN_LIST ARGN)
      _shakedown_download_command(command ${package} -DREQUIRED=ON)
      add_custom_target(shakedown_get_${package} COMMAND ${command} VERBATIM)
      add_dependencies(shakedown_${package} shakedown_get_${package})
      add_dependencies(shakedown_dependencies shakedown_get_${package})
      target_include_directories(shakedown_${package} SYSTEM INTERFACE "${prefix}/include")
      return()
    endif()
    set(tried "")
    if(version)
      set(tried "\n   the installed version, ${version}, is too old or incompatible")
    endif()
    _shakedown_download(${package})
    _shakedown_search(${package} ${local})
  endif()
  if(NOT ${package}_FOUND AND "OPTIONAL" IN_LIST ARGN)
    message(STATUS "Going without ${package}:${tried}")
    return()
  elseif(NOT ${package}_FOUND)
    _shakedown_refuse_missing(${package} ${pin_OLDEST} "${tried}")
  endif()

  # Only its headers: see core/format.hpp for why fmt's definition is not wanted.
  set(headers "${${package}_DIR}")
  if(pin_TARGET)
    get_target_property(headers ${pin_TARGET} INTERFACE_INCLUDE_DIRECTORIES)
  endif()
  target_include_directories(shakedown_${package} SYSTEM INTERFACE ${headers})
  string(JOIN " " found ${package} ${${package}_VERSION})
  message(STATUS "Using ${found}: ${${package}_DIR}")
endfunction()
