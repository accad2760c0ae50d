# add_sample(<name> TOPIC <topic> SUMMARY <one line> [ORDER <number>] [QUICK] [CUDAX]
#            [EVERY_GPU] [ALONE | ALONE_ON_GPU] [SECONDS <number> [OPEN_ENDED]]
#            [REQUIRES <capability>...] [NEEDS <words>...] [TRAITS <trait>...]
#            [ARCHITECTURE <number>] [SPECIFIC_TO <number>]
#            [MIN_CCCL <version>] [MIN_TOOLKIT <version>] [HEADER <file>]
#            [INSTRUCTIONS <architecture> <regex>...] [HOST_WAITS <step>...] [METRICS <name>...])
#
# Builds main.cu of the calling folder as bin/<name>, or measure.cu if there is one, which includes
# main.cu. It registers that as the CTest case <name>, labelled "sample", <topic> and, with
# QUICK, "quick". CONTRIBUTING.md explains each keyword.
#
# The global property SHAKEDOWN_SAMPLES lists the names. Each target has the properties
# SHAKEDOWN_EVERY_GPU, _OPEN_ENDED, _REQUIRES, _TRAITS, _INSTRUCTIONS and _HOST_WAITS, and
# bin/samples.json describes it to the shakedown command.
include("${CMAKE_CURRENT_LIST_DIR}/AddFatbin.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddMistake.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Cccl.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SkipSample.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Vocabulary.cmake")

function(add_sample name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "QUICK;CUDAX;EVERY_GPU;ALONE;ALONE_ON_GPU;OPEN_ENDED"
    "TOPIC;SUMMARY;ORDER;SECONDS;ARCHITECTURE;SPECIFIC_TO;MIN_CCCL;MIN_TOOLKIT;HEADER"
    "REQUIRES;NEEDS;TRAITS;INSTRUCTIONS;HOST_WAITS;METRICS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_TOPIC OR NOT arg_SUMMARY OR NOT name MATCHES "^[a-z0-9_]+$"
     OR NOT "${arg_ORDER} ${arg_SECONDS} ${arg_SPECIFIC_TO} " MATCHES "^(([1-9][0-9]*)? )+$"
     OR NOT "${arg_ARCHITECTURE} ${arg_INSTRUCTIONS}" MATCHES "^([1-9][0-9]+)? ([1-9][0-9]+;.+)?$"
     OR NOT "${arg_MIN_CCCL} ${arg_MIN_TOOLKIT} " MATCHES "^(([0-9]+(\\.[0-9]+)+)? )+$"
     OR "${arg_KEYWORDS_MISSING_VALUES}" MATCHES "ORDER|SECONDS|ARCHITECTURE|SPECIFIC_TO|MIN_|HEADER"
     OR (arg_ALONE AND arg_ALONE_ON_GPU) OR (arg_OPEN_ENDED AND NOT arg_SECONDS))
    message(FATAL_ERROR
      " Usage: add_sample(<lower_case_name> TOPIC <topic> SUMMARY <one line> [ORDER <number>]\n"
      "   [QUICK] [CUDAX] [EVERY_GPU] [ALONE | ALONE_ON_GPU] [SECONDS <number> [OPEN_ENDED]]\n"
      "   [REQUIRES <capability>...] [NEEDS <words>...] [TRAITS <trait>...]\n"
      "   [ARCHITECTURE <number>] [SPECIFIC_TO <number>]\n"
      "   [MIN_CCCL <version>] [MIN_TOOLKIT <version>] [HEADER <file>]\n"
      "   [INSTRUCTIONS <architecture> <regex>...] [HOST_WAITS <step>...] [METRICS <name>...])")
  endif()
  if(arg_ALONE_ON_GPU)
    set(arg_ALONE TRUE)
  endif()
  _shakedown_check_traits(${name} "${arg_TRAITS}")

  set(needs "")
  set(requirements "")
  foreach(capability IN LISTS arg_REQUIRES)
    _shakedown_describe_capability(words ${name} "${capability}")
    list(APPEND needs "${words}")
    string(APPEND requirements
      "\n    runner::requirement{runner::capability::${capability}, \"${words}\"},")
  endforeach()
  list(LENGTH needs requirement_count)
  list(APPEND needs ${arg_NEEDS})
  set(architecture 0)
  if(arg_ARCHITECTURE)
    set(architecture ${arg_ARCHITECTURE})
    list(APPEND needs "sm_${architecture} or later")
  endif()
  string(TOLOWER ${arg_EVERY_GPU} every_gpu)
  set(default_seconds 0)
  if(arg_OPEN_ENDED)
    set(default_seconds ${arg_SECONDS})
  endif()

  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR
      " add_sample(${name}) is called from a folder in which CUDA is not enabled.\n"
      " Add CXX and CUDA to the LANGUAGES of your top-level project().")
  endif()

  set(kind CCCL)
  if(arg_CUDAX)
    set(kind CUDAX)
  endif()
  _shakedown_get_cccl(cccl_version cccl_includes ${kind})
  _shakedown_find_lack(lacking "${cccl_version}")
  if(lacking)
    list(GET lacking 0 needed)
    list(GET lacking 1 found)
    message(STATUS "${name} will skip: it needs ${needed}; found ${found}")
    list(APPEND needs "${needed}, when it is built")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/skip.cu.in" ${name}_skip.cu @ONLY)
    _shakedown_skip_later(${name} ${name})
  endif()
  set(one_gpu false)
  if("opens_every_gpu" IN_LIST arg_TRAITS)
    set(one_gpu true)
  endif()

  # A file, not -D flags: nvcc splits those at commas.
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/identity.cpp.in" ${name}_identity.cpp @ONLY)

  set(source main.cu)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/measure.cu")
    set(source measure.cu)
  endif()
  add_executable(${name} ${source} "${CMAKE_CURRENT_BINARY_DIR}/${name}_identity.cpp")
  target_link_libraries(${name} PRIVATE Shakedown::common)
  target_include_directories(${name} PRIVATE ${cccl_includes}) # before those of common
  if(TARGET shakedown_cccl_version) # an install has none
    add_dependencies(${name} shakedown_cccl_version)
  endif()
  _shakedown_put_in(${name} bin)
  shakedown_enable_warnings(${name})
  list(POP_FRONT arg_INSTRUCTIONS shown_for)
  if(arg_ARCHITECTURE OR shown_for OR arg_SPECIFIC_TO)
    _shakedown_choose_architectures(${name} "${arg_ARCHITECTURE}" "${shown_for}" "${arg_SPECIFIC_TO}")
  endif()

  set(labels sample ${arg_TOPIC})
  if(arg_QUICK)
    list(APPEND labels quick)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  # The timeout is well past the sample's own watchdog, which can name the step that stalled.
  set_tests_properties(${name} PROPERTIES
    LABELS "${labels}" TIMEOUT 300 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu RUN_SERIAL ${arg_ALONE})

  set_property(GLOBAL APPEND PROPERTY SHAKEDOWN_SAMPLES ${name})
  set_target_properties(${name} PROPERTIES SHAKEDOWN_EVERY_GPU ${arg_EVERY_GPU}
    SHAKEDOWN_OPEN_ENDED ${arg_OPEN_ENDED}
    SHAKEDOWN_REQUIRES "${arg_REQUIRES}" SHAKEDOWN_TRAITS "${arg_TRAITS}"
    SHAKEDOWN_INSTRUCTIONS "${arg_INSTRUCTIONS}" SHAKEDOWN_HOST_WAITS "${arg_HOST_WAITS}")
  set_property(DIRECTORY PROPERTY SHAKEDOWN_SAMPLE ${name})
  set_property(DIRECTORY PROPERTY SHAKEDOWN_LACKING "${lacking}")
  _shakedown_add_to_catalog()
endfunction()

# A macro, because enable_testing() in a function does not reach the subdirectories.
# Its callers lie beside the template.
macro(_shakedown_enable_testing)
  enable_testing()
  configure_file("${CMAKE_CURRENT_LIST_DIR}/CTestCustom.cmake.in" CTestCustom.cmake @ONLY)
endmacro()
