# The book's command, and the targets that use it. None needs a compiler.
find_program(SHAKEDOWN_PYTHON python3 DOC "The Python 3.10+ to try first")
set(book_command bash "${CMAKE_CURRENT_LIST_DIR}/run.sh" "${CMAKE_BINARY_DIR}/book-tools"
    "${SHAKEDOWN_PYTHON}" "${PROJECT_SOURCE_DIR}")

if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(single_files COMMAND ${book_command} single "${CMAKE_BINARY_DIR}/single"
                    USES_TERMINAL VERBATIM)
endif()

if(SHAKEDOWN_BOOK)
  add_custom_target(book ALL
    COMMAND ${book_command} site "${CMAKE_BINARY_DIR}/pages" "${SHAKEDOWN_BOOK}"
    COMMENT "Getting the tools if need be, and making the book; this takes about a minute"
    USES_TERMINAL VERBATIM)
  add_custom_target(docs COMMAND ${book_command} update USES_TERMINAL VERBATIM)
  set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
endif()
