find_program(SHAKEDOWN_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")

# These make calls fail on purpose, and memcheck reports every failed call, handled or not.
foreach(sample IN ITEMS error_handling host_callbacks pool_limits)
  set(memcheck_${sample} --report-api-errors=no)
endforeach()
# Its child's only kernel is a deliberate trap.
foreach(tool IN ITEMS memcheck initcheck racecheck synccheck)
  string(APPEND ${tool}_error_handling " --target-processes=application-only")
endforeach()
# In the importer, initcheck takes all that the exporter wrote to be uninitialized.
set(initcheck_ipc_memory --target-processes=application-only)
set(initcheck_ipc_tensor --target-processes=application-only)
# The same goes for the consumer's mapping of a frame, which only a copy reads.
set(initcheck_egl_frames --check-api-memory-access=no)
# It does not see the host write to a pinned pool, and these two depend on that throughout.
set(without_initcheck batched_copy mirrored_buffer)

foreach(sample IN LISTS samples)
  set(tools memcheck initcheck racecheck synccheck)
  if(sample IN_LIST without_initcheck)
    list(REMOVE_ITEM tools initcheck)
  endif()
  foreach(tool IN LISTS tools)
    list(APPEND runs_${sample} "--tool=${tool} ${${tool}_${sample}}")
  endforeach()
  add_test(NAME ${sample}.sanitizer COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/sanitize.sh"
           "${SHAKEDOWN_SANITIZER}" $<TARGET_FILE:${sample}> ${runs_${sample}})
  set_tests_properties(${sample}.sanitizer PROPERTIES
    LABELS sanitizer TIMEOUT 600 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
endforeach()
