// Times each rung beside a copy of the same bytes.
#include "main.cu"

#include <bench/ladder.cuh>

struct copying {
  const proof::scores<rows>& matrix;

  void expect(const auto& copy) const { matrix.expect_copy(copy); }
};

void measure(const sample::context& run) {
  constexpr unsigned length = 8192;
  const std::size_t n = run.elements<float>({.device = 2, .host = 3, .default_bytes = 1U << 30U});
  const std::size_t count = cuda::ceil_div(n, length);
  const std::size_t bytes = 2 * count * length * sizeof(float);
  const proof::scores<rows> matrix{run, count, length, length};
  bench::ladder ladder{run, matrix, bench::kind::gpu_rate, bytes};
  ladder.climb("thread_per_row", softmax_with<thread_per_row, threads>);
  ladder.climb("block_per_row", softmax_with<block_per_row>);
  ladder.climb("online", softmax_with<online>);
  ladder.climb("in_registers", in_one_pass<>);
  ladder.report_best();

  bench::ladder{run, copying{matrix}, bench::kind::gpu_rate, bytes}.beside(
      "copy", [](cuda::stream_ref stream, auto in, auto out) {
        cuda::copy_bytes(stream, in, out, {.src_access_order = cuda::source_access_order::stream});
      });
}

const bench::benchmark registered = bench::on_request<measure>("2^28 floats, in rows of 8192");
