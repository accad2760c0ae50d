shakedown_find_dependency(inja)

# Compiled in, so that the program needs no file to write a report.
file(READ templates/junit.xml junit)
file(READ templates/report.html report)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  templates/junit.xml templates/report.html)
configure_file(templates/templates.cpp.in templates.cpp @ONLY)

add_executable(shakedown
  advice.cpp
  catalog.cpp
  commands.cpp
  compare.cpp
  console.cpp
  doctor.cpp
  files.cpp
  fleet.cpp
  html.cpp
  json_input.cpp
  junit.cpp
  main.cpp
  model.cpp
  probe_cuda.cpp
  probe_nvml.cpp
  probe_system.cpp
  process.cpp
  prometheus.cpp
  render.cpp
  results_read.cpp
  results_write.cpp
  run.cpp
  symptoms.cpp
  text.cpp
  trial.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/templates.cpp")
target_link_libraries(shakedown PRIVATE
  Shakedown::common CUDA::cudart_static CLI11::CLI11 nlohmann_json::nlohmann_json pantor::inja)
target_compile_definitions(shakedown PRIVATE "SHAKEDOWN_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(shakedown PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
shakedown_enable_warnings(shakedown)

# It mostly waits, so only the code that reads a fleet's files is worth the optimizer's time.
target_compile_options(shakedown PRIVATE -O0)
set_property(SOURCE files.cpp fleet.cpp json_input.cpp model.cpp results_read.cpp text.cpp
  PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)

# The last step of the preset "shakedown".
get_property(samples GLOBAL PROPERTY SHAKEDOWN_SAMPLES)
add_custom_target(shakedown_run COMMAND shakedown run USES_TERMINAL)
add_dependencies(shakedown_run ${samples})
