add_test_program(contract_test contract_test.cpp)
target_link_libraries(contract_test PRIVATE fakes)

foreach(sample IN LISTS samples)
  add_test(NAME ${sample}.contract COMMAND contract_test)
  set_tests_properties(${sample}.contract PROPERTIES
    LABELS contract TIMEOUT 120 ENVIRONMENT "SAMPLE=$<TARGET_FILE:${sample}>")
endforeach()
