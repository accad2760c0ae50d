shakedown_find_dependency(inja)

# Compiled in, so that the program needs no file to write a report.
file(READ templates/junit.xml junit)
file(READ templates/report.html report)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  templates/junit.xml templates/report.html)
configure_file(templates/templates.cpp.in templates.cpp @ONLY)

# The tool mostly waits, so only what reads a fleet's files is worth the optimizer's time. These come
# first, because the linker keeps the first copy of each template.
set(optimized json_input.cpp results_read.cpp files.cpp fleet.cpp model.cpp text.cpp)
set_property(SOURCE ${optimized} PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2>)

add_executable(shakedown
  ${optimized}
  advice.cpp
  catalog.cpp
  commands.cpp
  compare.cpp
  console.cpp
  doctor.cpp
  html.cpp
  junit.cpp
  main.cpp
  outputs.cpp
  probe_cuda.cpp
  probe_nvml.cpp
  probe_system.cpp
  process.cpp
  prometheus.cpp
  render.cpp
  results_write.cpp
  run.cpp
  symptoms.cpp
  trial.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/templates.cpp")
target_link_libraries(shakedown PRIVATE
  Shakedown::common CUDA::cudart_static CLI11::CLI11 nlohmann_json::nlohmann_json pantor::inja)
target_compile_definitions(shakedown PRIVATE "SHAKEDOWN_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(shakedown PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
shakedown_enable_warnings(shakedown)
target_compile_options(shakedown PRIVATE -O0)

# The last step of the preset "shakedown".
get_property(samples GLOBAL PROPERTY SHAKEDOWN_SAMPLES)
add_custom_target(shakedown_run COMMAND shakedown run USES_TERMINAL)
add_dependencies(shakedown_run ${samples})
