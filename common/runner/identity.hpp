// What add_sample() says about a sample.
#pragma once

#include <cstdint>
#include <span>

namespace runner {

/// What REQUIRES may name. AddSample.cmake has the words for each.
enum class capability : std::uint8_t {
  memory_pools,
  pinned_pools,
  numa_pools,
  exportable_pools,
  managed_on_demand,
  host_register,
  host_mapping,
  unified_addressing,
  virtual_memory,
  exportable_memory,
  ipc,
  shared_gpu,
  stream_priorities,
  two_gpus,
  peer_access,
  ptx_compiler,
  event_times,
  no_mps,
};

struct requirement {
  runner::capability capability;
  const char* words; // they follow "needs"
};

struct identity {
  const char* name;
  const char* summary;
  bool every_gpu = false;
  std::span<const requirement> requirements{};
  int architecture = 0;         // the oldest that it runs on, such as 90
  double default_seconds = 0;   // if this is above 0, it takes --seconds
  bool opens_every_gpu = false; // so the runner hides the others
};

/// add_sample() makes sample::main call this. It returns the exit code.
int run_on_gpu(int argc, char** argv, const identity& who);

} // namespace runner
