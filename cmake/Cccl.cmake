# Chooses CCCL. A copy is known by its headers, since not every toolkit has a CMake package for its
# own, and one build may use two: the toolkit's, and a full one for the samples that need cudax.
#
# For KIND of CCCL and CUDAX, the global properties SHAKEDOWN_<KIND>_VERSION and _INCLUDES describe
# the copy. The folders in the property SHAKEDOWN_DOWNLOADS may hold one, under a name like CCCL*.

# `headers` is the folder that holds cuda/version. Both results are empty if there is no copy.
function(_shakedown_describe_cccl version includes headers)
  set(${version} "" PARENT_SCOPE)
  set(${includes} "" PARENT_SCOPE)
  if(NOT EXISTS "${headers}/cuda/std/__cccl/version.h")
    return()
  endif()
  file(STRINGS "${headers}/cuda/std/__cccl/version.h" line REGEX "^#define CCCL_VERSION ")
  string(REGEX REPLACE ".* ([0-9]+)([0-9][0-9][0-9])([0-9][0-9][0-9]).*" "\\1.\\2.\\3" number "${line}")
  string(REGEX REPLACE "\\.00?" "." number "${number}")
  set(${version} "${number}" PARENT_SCOPE)

  get_filename_component(folders "${headers}" ABSOLUTE)
  if(folders MATCHES "^(.*)/libcudacxx/include$") # a source tree
    list(APPEND folders "${CMAKE_MATCH_1}/cub" "${CMAKE_MATCH_1}/thrust" "${CMAKE_MATCH_1}/cudax/include")
  endif()
  set(${includes} "${folders}" PARENT_SCOPE)
endfunction()

# A validator for find_path(). It reads the `kind` and `oldest` of _shakedown_choose_cccl().
function(_shakedown_cccl_will_do verdict headers)
  _shakedown_describe_cccl(version includes "${headers}")
  list(POP_BACK includes last)
  if(NOT version OR version VERSION_LESS oldest
     OR (kind STREQUAL "CUDAX" AND NOT EXISTS "${last}/cuda/experimental/graph.cuh"))
    set(${verdict} FALSE PARENT_SCOPE)
  endif()
endfunction()

macro(_shakedown_search_cccl out)
  unset(${out})
  find_path(${out} cuda/std/__cccl/version.h NO_CACHE NO_CMAKE_FIND_ROOT_PATH ${ARGN}
    PATH_SUFFIXES cccl include/cccl include libcudacxx/include
                  targets/x86_64-linux/include/cccl targets/sbsa-linux/include/cccl)
endmacro()

# Sets the properties of `kind`. They are empty if no CUDAX can be had; no CCCL is an error.
function(_shakedown_choose_cccl kind)
  _shakedown_search_cccl(own NO_DEFAULT_PATH PATHS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  _shakedown_describe_cccl(oldest ignored "${own}")
  set(because ", since this toolkit's own is that new")
  if(oldest VERSION_LESS 3.2)
    set(oldest 3.2)
    set(because "")
  endif()
  set(usable VALIDATOR _shakedown_cccl_will_do)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Pins.cmake")

  # A copy that the user names is never silently replaced by another, or joined by one.
  set(named ${CCCL_ROOT} $ENV{CCCL_ROOT})
  set(places ${named})
  if(NOT named AND EXISTS "${CCCL_DIR}")
    set(named "${CCCL_DIR}")
    set(places "${CCCL_DIR}/../../.." "${CCCL_DIR}/../../../..")
  endif()
  if(named)
    _shakedown_search_cccl(found ${usable} NO_DEFAULT_PATH PATHS ${places})
  else()
    _shakedown_search_cccl(found ${usable} NO_DEFAULT_PATH PATHS "${own}")
  endif()
  if(NOT found AND NOT named)
    get_property(downloads GLOBAL PROPERTY SHAKEDOWN_DOWNLOADS)
    list(TRANSFORM downloads APPEND "/[Cc][Cc][Cc][Ll]*" OUTPUT_VARIABLE patterns)
    file(GLOB copies ${patterns})
    list(REVERSE copies) # the newest first
    _shakedown_search_cccl(found ${usable} HINTS ${copies} ${downloads})
  endif()

  # A download that has failed, and that the build can do without, would delay every configure.
  set(tried "")
  if(NOT found AND NOT named AND COMMAND _shakedown_download AND NOT SHAKEDOWN_${kind}_UNAVAILABLE)
    foreach(version IN LISTS SHAKEDOWN_CCCL_VERSIONS)
      if(version VERSION_GREATER_EQUAL oldest)
        _shakedown_download(CCCL-${version})
        _shakedown_search_cccl(found ${usable} NO_DEFAULT_PATH PATHS "${SHAKEDOWN_DEPS_DIR}/CCCL-${version}")
        if(found OR GIT IN_LIST SHAKEDOWN_PIN_CCCL-${version}) # git would fail the same way again
          break()
        endif()
      endif()
    endforeach()
  endif()

  _shakedown_describe_cccl(version includes "${found}")
  string(REGEX REPLACE "/$" "" found "${found}")
  set_property(GLOBAL PROPERTY SHAKEDOWN_${kind}_VERSION "${version}")
  set_property(GLOBAL PROPERTY SHAKEDOWN_${kind}_INCLUDES "${includes}")
  if(found AND kind STREQUAL "CUDAX")
    message(STATUS "Using CUDA Experimental from CCCL ${version}: ${found}")
  elseif(found)
    message(STATUS "Using CCCL ${version}: ${found}")
  elseif(kind STREQUAL "CUDAX")
    set(SHAKEDOWN_CUDAX_UNAVAILABLE TRUE CACHE INTERNAL "")
    message(STATUS "No CCCL ${oldest} or newer with CUDA Experimental could be had.${tried}\n"
                   "   Set CCCL_ROOT to a git checkout of one, or configure with --fresh to try again.")
  elseif(named)
    _shakedown_search_cccl(any NO_DEFAULT_PATH PATHS ${places})
    _shakedown_describe_cccl(version ignored "${any}")
    _shakedown_refuse_named(CCCL ${oldest} "${named}" "${version}" "${because}")
  else()
    _shakedown_refuse_missing(CCCL ${oldest} "${tried}")
  endif()
endfunction()

# The copy for a sample. CUDAX is looked for only once a sample asks for it.
function(_shakedown_get_cccl version includes kind)
  get_property(chosen GLOBAL PROPERTY SHAKEDOWN_${kind}_VERSION SET)
  if(NOT chosen)
    _shakedown_choose_cccl(${kind})
  endif()
  get_property(value GLOBAL PROPERTY SHAKEDOWN_${kind}_VERSION)
  set(${version} "${value}" PARENT_SCOPE)
  get_property(value GLOBAL PROPERTY SHAKEDOWN_${kind}_INCLUDES)
  set(${includes} "${value}" PARENT_SCOPE)
endfunction()
