// Times allocating and freeing, from a warm pool and without one.
#pragma once

#include <sample/core_tour.hpp>
#include <sample/sample.cuh>
#include <sample/turn.hpp>

#include <cuda/memory_pool>

#include <vector>

namespace measure {

inline void allocations(const sample::context& run, cuda::stream_ref stream,
                        cuda::device_memory_pool_ref pool, std::size_t bytes) {
  const unsigned calls = bytes <= (256U << 20U) ? 100 : 4; // cudaMalloc's time grows with the size
  const auto from_driver = [&] {
    for (unsigned call = 0; call < calls; ++call) {
      void* memory = nullptr;
      sample::check(cudaMalloc(&memory, bytes));
      sample::check(cudaFree(memory));
    }
  };
  const auto from_pool = [&] {
    for (unsigned call = 0; call < calls; ++call) {
      pool.deallocate(stream, pool.allocate(stream, bytes), bytes);
    }
    stream.sync();
  };

  // Cores differ in speed, so each repeat has another. Both ways run on it, each after a warm-up.
  const sample::host_turn turn;
  std::vector<double> classic;
  std::vector<double> pooled;
  for (sample::core_tour tour; pooled.size() + 1 < sample::timing_calls; tour.move_on()) {
    classic.push_back(sample::time_calls(from_driver, 2).front());
    pooled.push_back(sample::time_calls(from_pool, 2).front());
  }
  run.latency("malloc_and_free", calls, classic);
  run.latency("pool_allocate_and_free", calls, pooled);
  run.speedup("speedup", classic, pooled);
}

} // namespace measure
