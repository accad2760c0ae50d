# The words that REQUIRES and TRAITS take in add_sample().

# Each capability, and how a skip and `shakedown list` say it. common/runner/requirements.cpp has
# the question that is put to the driver.
function(_shakedown_describe_capability out sample capability)
  set(table
    memory_pools       "memory pools"
    pinned_pools       "pinned memory pools"
    numa_pools         "pinned memory pools on a NUMA node"
    exportable_pools   "pools that export as a file descriptor"
    managed_on_demand  "managed memory that moves on demand"
    host_register      "registering host memory"
    host_mapping       "mapping host memory"
    unified_addressing "unified addressing"
    virtual_memory     "virtual memory management"
    exportable_memory  "memory that exports as a file descriptor"
    ipc                "CUDA IPC"
    shared_gpu         "a GPU that two processes can share"
    stream_priorities  "stream priorities"
    two_gpus           "two GPUs"
    peer_access        "peer access between two GPUs"
    ptx_compiler       "the driver's PTX compiler to be allowed"
    event_times        "events whose times can be trusted"
    no_mps             "a GPU that MPS does not share")
  set(known "")
  while(table)
    list(POP_FRONT table one words)
    if(one STREQUAL capability)
      set(${out} "${words}" PARENT_SCOPE)
      return()
    endif()
    list(APPEND known ${one})
  endwhile()
  _shakedown_refuse_word(${sample} REQUIRES "${capability}" "${known}")
endfunction()

# What a sample does on purpose that a tool which watches or runs it must allow for.
function(_shakedown_check_traits sample traits)
  set(known
    failing_calls    # it makes a CUDA call fail, and handles that
    child_faults     # its child's kernel faults
    child_imports    # its child reads device memory that the parent wrote, through a classic handle
    child_suspended  # it checkpoints its child
    copies_frames    # it copies from a frame that another API handed over
    host_fills_pool  # its kernels and copies read what the host wrote to a pinned pool
    cub_transform    # it uses CUB's transform, in whose own kernel racecheck warns
    device_launches  # its kernels launch kernels
    opens_every_gpu  # a library of its own makes a context on each GPU, so the others are hidden
    runs_cases       # it is a table of cases, whose children may crash or leak
    own_transport    # a library moves its data between GPUs, so it cannot run on simulated peers
    staged_copies)   # its copies between GPUs are just as right without peer access
  foreach(trait IN LISTS traits)
    if(NOT trait IN_LIST known)
      _shakedown_refuse_word(${sample} TRAITS "${trait}" "${known}")
    endif()
  endforeach()
endfunction()

function(_shakedown_refuse_word sample keyword word known)
  list(JOIN known ", " known)
  message(FATAL_ERROR "add_sample(${sample}): ${keyword} does not know \"${word}\". It takes: ${known}")
endfunction()
