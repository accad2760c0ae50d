add_test_program(contract_test contract_test.cpp)
target_link_libraries(contract_test PRIVATE fakes)

foreach(sample IN LISTS samples)
  add_test(NAME ${sample}.contract COMMAND contract_test)
  set_tests_properties(${sample}.contract PROPERTIES
    LABELS contract TIMEOUT 120 ENVIRONMENT "SAMPLE=$<TARGET_FILE:${sample}>")
endforeach()

# Where a fallback would give the same data, only the code can show that the feature is used.
foreach(sample IN LISTS samples)
  get_property(instructions TARGET ${sample} PROPERTY SHAKEDOWN_INSTRUCTIONS)
  if(instructions)
    add_test(NAME ${sample}.instructions
      COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/instructions.sh" $<TARGET_FILE:${sample}> ${instructions})
    set_tests_properties(${sample}.instructions PROPERTIES LABELS contract TIMEOUT 120)
  endif()
endforeach()

# Only machine code for Hopper gets wgmma, so a build for any other GPU would never compile it.
function(expect_wgmma sample)
  get_target_property(folder ${sample} SOURCE_DIR)
  add_library(${sample}_wgmma OBJECT "${folder}/main.cu")
  target_link_libraries(${sample}_wgmma PRIVATE Shakedown::common)
  set_target_properties(${sample}_wgmma PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90a-virtual)
  add_test(NAME ${sample}.wgmma COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/instructions.sh"
           $<TARGET_OBJECTS:${sample}_wgmma> ".*wgmma.mma_async" ${ARGN})
  set_tests_properties(${sample}.wgmma PROPERTIES LABELS contract TIMEOUT 120)
endfunction()
expect_wgmma(sustained_load mma.sync.aligned.m16n8k16.row.col.f64)
expect_wgmma(matmul_bf16 "cp.async.bulk.tensor.*multicast")
expect_wgmma(attention setmaxnreg)
