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

# The Python on the PATH is the one that has a site's PyTorch or CuPy.
find_program(SHAKEDOWN_USERS_PYTHON python3)
if(DLPack_DIR AND SHAKEDOWN_USERS_PYTHON)
  get_target_property(folder dlpack_share SOURCE_DIR)
  add_library(dlpack_module MODULE "${folder}/module.cu")
  target_include_directories(dlpack_module PRIVATE $<TARGET_PROPERTY:dlpack_share,INCLUDE_DIRECTORIES>)
  target_compile_options(dlpack_module PRIVATE -std=c++20)
  shakedown_enable_warnings(dlpack_module)
  add_test(NAME dlpack_share.python
           COMMAND "${SHAKEDOWN_USERS_PYTHON}" "${folder}/share.py" $<TARGET_FILE:dlpack_module>)
  set_tests_properties(dlpack_share.python PROPERTIES
    LABELS headers TIMEOUT 300 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
endif()
