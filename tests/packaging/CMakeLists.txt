add_pytests(packaging)
set_tests_properties(packaging.copy_out packaging.starter
  PROPERTIES TIMEOUT 900 RESOURCE_LOCK gpu)
set_tests_properties(packaging.published PROPERTIES RESOURCE_LOCK gpu)
