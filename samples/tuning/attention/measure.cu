// Times each rung. tools/benchmark/ladders.py times FlashAttention-2 and cuDNN beside them.
#include "main.cu"

#include <bench/ladder.cuh>

void measure(const sample::context& run) {
  constexpr int count = 4 * 16;
  // The size is that of one head's table of scores.
  const std::size_t n =
      run.elements<float>({.device = count + 8, .host = 6, .default_bytes = 64U << 20U});
  const proof::sequences<heads> all{run, count, std::min(static_cast<int>(std::sqrt(n)), 8192)};
  bench::ladder ladder{run, all, bench::kind::flop_rate, all.operations()};
  ladder.climb("unfused", unfused);
  ladder.climb("fused", fused);
  if (can_use_wgmma()) {
    ladder.climb("hopper", on_hopper<false>);
    ladder.climb("overlapped", on_hopper<true>);
  }
  ladder.report_best();
}

const bench::benchmark registered = bench::on_request<measure>("4 x 16 heads of 4096 x 128");
