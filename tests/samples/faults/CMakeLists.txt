add_library(fault_logic STATIC protocol.cpp driver/ledger.cpp campaign/excuses.cpp campaign/judge.cpp
            campaign/plan.cpp)
target_include_directories(fault_logic PUBLIC .)
target_link_libraries(fault_logic PUBLIC test_support)
set_target_properties(fault_logic PROPERTIES POSITION_INDEPENDENT_CODE ON)
shakedown_enable_warnings(fault_logic)

add_library(fault_driver MODULE
  driver/bug_hooks.cpp
  driver/call_hooks.cpp
  driver/census.cpp
  driver/copy_hooks.cpp
  driver/flag_hooks.cpp
  driver/graph_hooks.cpp
  driver/injector.cpp
  driver/interpose.cpp
  driver/peers_driver.cpp
  driver/peers_runtime.cpp
  driver/pretend_hooks.cpp
  driver/region.cpp
  driver/slow_hooks.cpp)
target_include_directories(fault_driver SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(fault_driver PRIVATE fault_logic ${CMAKE_DL_LIBS})
target_compile_options(fault_driver PRIVATE -O2) # in any build type: dlsym must end in a tail call
shakedown_enable_warnings(fault_driver)

add_executable(fault_campaign campaign/main.cpp)
target_link_libraries(fault_campaign PRIVATE fault_logic shakedown_CLI11)
target_compile_options(fault_campaign PRIVATE -O0) # it only waits, and CLI11 is slow to optimize
shakedown_enable_warnings(fault_campaign)

# A campaign runs several processes itself, so campaigns take turns on the GPU.
function(add_campaign name label program)
  add_test(NAME ${name} COMMAND fault_campaign $<TARGET_FILE:${program}>
    --driver $<TARGET_FILE:fault_driver> --excuses "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/excused.txt"
    ${ARGN})
  set_tests_properties(${name} PROPERTIES
    LABELS ${label} TIMEOUT 900 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
endfunction()

foreach(sample IN LISTS samples)
  get_property(traits TARGET ${sample} PROPERTY SHAKEDOWN_TRAITS)
  if("runs_cases" IN_LIST traits) # it makes thousands of calls, in no fixed order
    add_test(NAME ${sample}.faults COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/imitate.sh"
             $<TARGET_FILE:${sample}> $<TARGET_FILE:fault_driver>)
    set_tests_properties(${sample}.faults PROPERTIES
      LABELS faults TIMEOUT 300 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
    continue()
  endif()
  get_property(steps TARGET ${sample} PROPERTY SHAKEDOWN_HOST_WAITS)
  list(TRANSFORM steps PREPEND --host-waits=)
  get_property(open_ended TARGET ${sample} PROPERTY SHAKEDOWN_OPEN_ENDED)
  if(open_ended)
    list(APPEND steps --open-ended)
  endif()
  add_campaign(${sample}.faults faults ${sample} ${steps})
endforeach()

# A program's own object files, linked to the shared runtime: see driver/peers_runtime.cpp.
function(add_simulated_program name original file_name)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:${original}>)
  add_dependencies(${name} ${original} fault_driver)
  target_link_libraries(${name} PRIVATE Shakedown::common CUDA::cudart)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${file_name}
    RUNTIME_OUTPUT_DIRECTORY simulated LINKER_LANGUAGE CXX CUDA_RUNTIME_LIBRARY None)
endfunction()

foreach(sample IN LISTS samples)
  get_target_property(every_gpu ${sample} SHAKEDOWN_EVERY_GPU)
  get_target_property(traits ${sample} SHAKEDOWN_TRAITS)
  if(NOT every_gpu OR "own_transport" IN_LIST traits)
    continue()
  endif()
  get_target_property(requires ${sample} SHAKEDOWN_REQUIRES)

  add_simulated_program(${sample}_simulated ${sample} ${sample})

  foreach(peers IN ITEMS both one-way none)
    set(options --peers ${peers})
    if(NOT "staged_copies" IN_LIST traits)
      list(APPEND options --drop-grants)
    endif()
    if("peer_access" IN_LIST requires AND peers STREQUAL "none")
      list(APPEND options --expect-skip "needs peer access")
    endif()
    add_campaign(${sample}.simulated.${peers} simulated ${sample}_simulated ${options})
  endforeach()
endforeach()

add_test(NAME peers.kinds COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/peer_kinds.sh"
         $<TARGET_FILE_DIR:peer_copy_simulated> $<TARGET_FILE:fault_driver>)
set_tests_properties(peers.kinds PROPERTIES
  LABELS simulated TIMEOUT 300 SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)

add_subdirectory(selftest)
