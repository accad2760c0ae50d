// Times each rung. tools/benchmark/ladders.py times cuBLAS beside them.
#include "main.cu"

#include <bench/ladder.cuh>

void measure(const sample::context& run) {
  const bench::product_shape shape = bench::square_shape(
      run.elements<float>({.device = 4, .host = 4, .default_bytes = 64U << 20U}));
  const proof::matrices<product> square{run, shape, 2};
  bench::ladder ladder{run, square, bench::kind::flop_rate, shape.operations()};
  ladder.climb("direct", directly<false>);
  ladder.climb("coalesced", directly<true>);
  ladder.climb("shared_tiles", with_shared_tiles);
  ladder.climb("register_tiles", with_register_tiles);
  ladder.climb("wide_loads", with_wide_loads);
  ladder.climb("two_buffers", with_two_buffers);
  ladder.report_best();
}

const bench::benchmark registered = bench::on_request<measure>("matrices of 4096 x 4096");
