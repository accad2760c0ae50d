// Times each rung beside CUB.
#include "main.cu"

#include <bench/ladder.cuh>

#include <cub/device/device_scan.cuh>

void measure(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 3, .host = 2, .default_bytes = 1U << 30U});
  const proof::numbers numbers{run, n, 0};
  bench::ladder ladder{run, numbers, bench::kind::gpu_rate, 2 * n * sizeof(float)};
  ladder.climb("doubling", by_doubling);
  ladder.climb("three_passes", in_three_passes<small_tile>);
  ladder.climb("large_tiles", in_three_passes<large_tile>);
  ladder.climb("one_pass", in_one_pass<large_tile>);
  ladder.report_best();

  std::size_t bytes = 0;
  float* const none = nullptr;
  sample::check(cub::DeviceScan::InclusiveSum(nullptr, bytes, floats{}.data(), none, n));
  sample::owner<void*, cudaFree> scratch;
  sample::check(cudaMalloc(scratch.put(), bytes));
  ladder.beside("cub", [&](cuda::stream_ref stream, floats in, float* out, float* /*ours*/) {
    sample::check(
        cub::DeviceScan::InclusiveSum(scratch.get(), bytes, in.data(), out, n, stream.get()));
  });
}

const bench::benchmark registered = bench::on_request<measure>("2^28 floats");
