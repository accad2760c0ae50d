# How many compilers a machine can run at once: one for each core, if each can have 1 GiB. The
# largest of them takes about that.

# `groups` is /sys/fs/cgroup, whose limits are a container's. CMake knows only the host's.
function(_shakedown_jobs_for out cores free_mib groups)
  foreach(file IN ITEMS memory.max memory/memory.limit_in_bytes)
    if(EXISTS "${groups}/${file}")
      file(STRINGS "${groups}/${file}" bytes REGEX "^[0-9]+$")
      if(bytes AND bytes LESS 1000000000000000)
        math(EXPR limit "${bytes} / 1048576")
        if(limit LESS free_mib)
          set(free_mib ${limit})
        endif()
      endif()
    endif()
  endforeach()
  if(EXISTS "${groups}/cpu.max")
    file(STRINGS "${groups}/cpu.max" quota)
    if(quota MATCHES "^([0-9]+) ([0-9]+)$")
      math(EXPR limit "(${CMAKE_MATCH_1} + ${CMAKE_MATCH_2} - 1) / ${CMAKE_MATCH_2}")
      if(limit LESS cores)
        set(cores ${limit})
      endif()
    endif()
  endif()

  math(EXPR jobs "${free_mib} / 1024")
  if(cores LESS jobs)
    set(jobs ${cores})
  endif()
  if(jobs LESS 1)
    set(jobs 1)
  endif()
  set(${out} ${jobs} PARENT_SCOPE)
endfunction()

function(_shakedown_jobs_for_this_machine out)
  # Not ProcessorCount, which a cluster's OMP_NUM_THREADS=1 would mislead.
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env --unset=OMP_NUM_THREADS nproc
                  OUTPUT_VARIABLE cores OUTPUT_STRIP_TRAILING_WHITESPACE)
  # Not CMake's own figure, which leaves out the page cache.
  file(STRINGS /proc/meminfo available REGEX "^MemAvailable:")
  string(REGEX MATCH "[0-9]+" free_kib "${available}")
  math(EXPR free_mib "${free_kib} / 1024")
  _shakedown_jobs_for(jobs ${cores} ${free_mib} /sys/fs/cgroup)
  set(${out} ${jobs} PARENT_SCOPE)
endfunction()
