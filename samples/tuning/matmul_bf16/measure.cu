// Times each rung. tools/benchmark/ladders.py times cuBLAS beside them.
#include "main.cu"

#include <bench/ladder.cuh>

void measure(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 2, .host = 3, .default_bytes = 64U << 20U});
  const bench::bf16_product<matrix> square{run, bench::square_shape(n), 2};
  bench::ladder ladder{run, square, bench::kind::flop_rate, square.shape.operations()};
  ladder.climb("mma", with_mma);
  ladder.climb("shared_tiles", with_shared_tiles<false, 1>);
  ladder.climb("swizzled", with_shared_tiles<true, 1>);
  ladder.climb("ring", with_shared_tiles<true, 3>);
  if (can_use_wgmma()) {
    ladder.climb("wgmma", with_wgmma);
    ladder.climb("specialized", with_specialized_warps<false>);
    ladder.climb("persistent", with_specialized_warps<true>);
    ladder.climb("pairs", with_specialized_warps<true, 2>);
  }
  ladder.report_best();
}

const bench::benchmark registered = bench::on_request<measure>("matrices of 4096 x 4096");
