add_executable(codes_page EXCLUDE_FROM_ALL codes_page.cpp)
target_link_libraries(codes_page PRIVATE shakedown_core)
shakedown_enable_warnings(codes_page)

# Rewrites the pages that are made from the source. A parent project may have a "docs" of its own.
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(docs COMMAND codes_page > "${PROJECT_SOURCE_DIR}/docs/error-codes.md"
                         COMMAND ${book_command} update VERBATIM)
endif()
