// Times each rung, on the matrices of matmul_bf16.
#include "main.cu"

#include <bench/ladder.cuh>

void measure(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 2, .host = 3, .default_bytes = 64U << 20U});
  const bench::bf16_product<matrix> square{run, bench::square_shape(n), 2};
  bench::ladder ladder{run, square, bench::kind::flop_rate, square.shape.operations()};
  ladder.climb("small_tiles", with_tiles<64, 64, false>);
  ladder.climb("aligned", with_tiles<64, 64, true>);
  ladder.climb("large_tiles", with_tiles<128, 128, true>);
  ladder.report_best();
}

const bench::benchmark registered = bench::on_request<measure>("matrices of 4096 x 4096");
