foreach(part IN ITEMS copy_out documents from_git install packing published starter)
  add_pytest(package ${part})
endforeach()
set_tests_properties(package.copy_out package.starter
  PROPERTIES TIMEOUT 900 RESOURCE_LOCK gpu)
set_tests_properties(package.published PROPERTIES RESOURCE_LOCK gpu)
