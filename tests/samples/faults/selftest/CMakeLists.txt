add_executable(host_sample host_sample.cpp)
target_link_libraries(host_sample PRIVATE Shakedown::common CUDA::cudart_static fake_cuda)
shakedown_enable_warnings(host_sample)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_test_program(injector_test ${sources})
target_link_libraries(injector_test PRIVATE fault_logic fakes)
add_dependencies(injector_test fault_campaign fault_driver host_sample)
target_compile_definitions(injector_test PRIVATE
  "FAULT_CAMPAIGN=\"$<TARGET_FILE:fault_campaign>\""
  "FAULT_DRIVER=\"$<TARGET_FILE:fault_driver>\""
  "HOST_SAMPLE=\"$<TARGET_FILE:host_sample>\"")
add_test(NAME injector.unit COMMAND injector_test)
# The lock keeps real runs from making files in /dev/shm while a campaign looks there.
set_tests_properties(injector.unit PROPERTIES LABELS unit TIMEOUT 300 RESOURCE_LOCK gpu)

# The forms of copy that no sample uses yet, on the real driver.
add_executable(every_operation every_operation.cu)
target_link_libraries(every_operation PRIVATE Shakedown::common)
shakedown_enable_warnings(every_operation)
add_campaign(injector.faults faults every_operation --must-see
  cuMemcpyHtoD cuMemcpyDtoH cuMemcpyBatchAsync cuMemcpy3DBatchAsync cuMemcpyPeerAsync
  cuMemcpy2DAsync cuMemcpy3DAsync cuMemsetD2D8Async cuLaunchKernel cuGraphLaunch
  copy_node fill_node kernel_node host_node)
