# The headers that samples offer for copying, and common's that need a GPU.
include_directories("${SHAKEDOWN_ROOT}/samples")

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_test_program(header_tests ${sources})
target_link_libraries(header_tests PRIVATE CUDA::cudart_static)
add_test(NAME headers.unit COMMAND header_tests)
set_tests_properties(headers.unit PROPERTIES LABELS unit TIMEOUT 120)

foreach(program IN ITEMS helpers_gpu mirror_gpu tensor_gpu)
  add_executable(${program} ${program}.cu)
  target_link_libraries(${program} PRIVATE Shakedown::common)
  shakedown_enable_warnings(${program})
endforeach()
add_test(NAME common.helpers COMMAND helpers_gpu)
add_test(NAME mirrored_buffer.model COMMAND mirror_gpu)
add_test(NAME ipc_tensor.refusals COMMAND tensor_gpu)
add_test(NAME ipc_tensor.separate
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tensor_separate.sh" $<TARGET_FILE:ipc_tensor>)
set_tests_properties(common.helpers mirrored_buffer.model ipc_tensor.refusals ipc_tensor.separate
  PROPERTIES LABELS headers TIMEOUT 300 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
