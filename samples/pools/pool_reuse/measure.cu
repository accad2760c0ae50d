// Times allocating and freeing, from a warm pool and without one.
#include "main.cu"

#include <bench/bench.cuh>

void measure(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t bytes = run.elements<unsigned>({.device = 2}) * sizeof(unsigned);
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("5. Time it against cudaMalloc and cudaFree");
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
  const bench::host_turn turn;
  std::vector<double> classic;
  std::vector<double> pooled;
  for (bench::core_tour tour; pooled.size() + 1 < bench::laps; tour.move_on()) {
    classic.push_back(bench::host_timer{}.repeat(from_driver, 2).front());
    pooled.push_back(bench::host_timer{}.repeat(from_pool, 2).front());
  }
  bench::report(run, bench::kind::latency, "malloc_and_free", {classic, calls});
  bench::report(run, bench::kind::latency, "pool_allocate_and_free", {pooled, calls});
  bench::report(run, bench::kind::speedup, "speedup", {.values = pooled, .reference = classic});
}

const bench::benchmark registered{measure};
