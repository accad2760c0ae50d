add_executable(tool_tests model_test.cpp process_test.cpp schedule_test.cpp text_test.cpp)
target_compile_definitions(tool_tests PRIVATE "SAMPLES_FOLDER=\"$<TARGET_FILE_DIR:shakedown>\"")
target_link_libraries(tool_tests PRIVATE shakedown_tool test_main)
shakedown_enable_warnings(tool_tests)
add_test(NAME tool.unit COMMAND tool_tests)
set_tests_properties(tool.unit PROPERTIES LABELS tool TIMEOUT 120)
add_dependencies(tool_tests codes_page) # for tool.codes

foreach(part IN ITEMS benchmark burn_in checks codes compare completion config counts doctor expected
                      files fixtures host hosts jobs list rank report run schema steady watch)
  add_pytest(tool ${part})
endforeach()
add_pytest(tool prometheus promtool)
# The lock keeps its file in /dev/shm out of the sight of a fault campaign.
set_tests_properties(tool.run PROPERTIES RESOURCE_LOCK gpu)

add_executable(gpu_hog gpu_hog.cu)
add_pytest(tool gpu)
set_property(TEST tool.gpu APPEND PROPERTY ENVIRONMENT "GPU_HOG=$<TARGET_FILE:gpu_hog>")
add_pytest(tool other_gpus)
set_tests_properties(tool.gpu tool.other_gpus PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)

# It loads the host on purpose, and takes ten minutes, so no preset runs it.
add_pytest(tool speeds)
set_tests_properties(tool.speeds PROPERTIES
  LABELS speeds SKIP_RETURN_CODE 77 RUN_SERIAL TRUE TIMEOUT 3600)
