// Times each rung beside CUB.
#include "main.cu"

#include <bench/ladder.cuh>

#include <cub/device/device_reduce.cuh>

void measure(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 1, .default_bytes = 1U << 30U});
  const proof::numbers numbers{run, n, 0};
  bench::ladder ladder{run, numbers, bench::kind::gpu_rate, n * sizeof(float)};
  ladder.climb("atomics", sum_with<atomics>);
  ladder.climb("shared_tree", sum_with<shared_tree>);
  ladder.climb("shuffles", sum_with<shuffles>);
  ladder.climb("many_each", sum_with<many_each, per_thread>);
  ladder.climb("wide_loads", sum_with<wide_loads, per_thread>);
  ladder.report_best();

  std::size_t bytes = 0;
  float* const none = nullptr;
  sample::check(cub::DeviceReduce::Sum(nullptr, bytes, floats{}.data(), none, n));
  sample::owner<void*, cudaFree> scratch;
  sample::check(cudaMalloc(scratch.put(), bytes));
  ladder.beside("cub", [&](cuda::stream_ref stream, floats in, float* sum) {
    sample::check(cub::DeviceReduce::Sum(scratch.get(), bytes, in.data(), sum, n, stream.get()));
  });
}

const bench::benchmark registered = bench::on_request<measure>("2^28 floats");
