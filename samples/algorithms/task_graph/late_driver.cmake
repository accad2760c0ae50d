# Writes driver_functions.inc, with a line for each function that this toolkit's cuda.h declares:
#   FORWARD(cuInit, (unsigned int Flags), (Flags))
# The header is preprocessed, since it renames some functions and hides their earlier versions.
block()
  find_file(header cuda.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  execute_process(COMMAND "${SHAKEDOWN_CXX}" -x c++ -E -P -DCUDA_ENABLE_DEPRECATED "${header}"
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "CUresult +cu[A-Za-z0-9_]+ *\\([^()]*\\)" declarations "${text}")
  set(lines "")
  foreach(declaration IN LISTS declarations)
    string(REGEX REPLACE "[ \t\n]+" " " declaration "${declaration}")
    string(REGEX MATCH "(cu[A-Za-z0-9_]+) ?\\((.*)\\)" ignored "${declaration}")
    set(function "${CMAKE_MATCH_1}")
    set(parameters "${CMAKE_MATCH_2}")
    # The last word of each is its name.
    string(REGEX REPLACE "[^,]*[ *]([A-Za-z0-9_]+)(\\[[0-9]*\\])? *(,|$)" "\\1\\3" names "${parameters}")
    string(REGEX REPLACE "^void$" "" names "${names}")
    string(APPEND lines "FORWARD(${function}, (${parameters}), (${names}))\n")
  endforeach()
  file(CONFIGURE OUTPUT driver_functions.inc CONTENT "${lines}" @ONLY)
endblock()
