foreach(part IN ITEMS copy_out from_git install published)
  add_pytest(package ${part})
endforeach()
set_tests_properties(package.copy_out PROPERTIES TIMEOUT 900 RESOURCE_LOCK gpu)
