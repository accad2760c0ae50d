# The preset itself, in folders of its own, and with compilers that would fail.
set(work "${CMAKE_CURRENT_BINARY_DIR}/work")
set(book "${CMAKE_CURRENT_BINARY_DIR}/book")
add_test(NAME book.configure
  COMMAND "${CMAKE_COMMAND}" -S "${SHAKEDOWN_ROOT}" --preset book -B "${work}"
          "-DSHAKEDOWN_BOOK=${book}" "-DSHAKEDOWN_PYTHON=${SHAKEDOWN_PYTHON}")
add_test(NAME book.build COMMAND "${CMAKE_COMMAND}" --build "${work}")
set_tests_properties(book.configure book.build PROPERTIES
  LABELS book TIMEOUT 900 ENVIRONMENT "CXX=false;CUDACXX=false")
set_tests_properties(book.configure PROPERTIES FIXTURES_SETUP book_work)
set_tests_properties(book.build PROPERTIES FIXTURES_REQUIRED book_work FIXTURES_SETUP book)

add_pytests(book)
set_property(TEST ${pytests} APPEND PROPERTY FIXTURES_REQUIRED book)
set_property(TEST ${pytests} APPEND PROPERTY ENVIRONMENT "BOOK=${book}" "BOOK_WORK=${work}")
_shakedown_get_cccl(version cccl CUDAX)
if(NOT version)
  _shakedown_get_cccl(version cccl CCCL)
endif()
list(TRANSFORM cccl PREPEND -I)
list(JOIN cccl " " cccl)
set_property(TEST book.single_files APPEND PROPERTY ENVIRONMENT "CCCL_FLAGS=${cccl}")
set_tests_properties(book.single_files PROPERTIES TIMEOUT 900 RESOURCE_LOCK gpu)
set_tests_properties(book.browser PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
