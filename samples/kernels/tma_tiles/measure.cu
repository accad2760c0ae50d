// Times the lesson's kernel on a square of whole tiles.
#include "main.cu"

#include <bench/versus_copy.cuh>

void measure(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      run.elements<unsigned>({.device = 3, .host = 1, .default_bytes = 256U << 20U});
  const unsigned side = cuda::round_up(static_cast<unsigned>(std::sqrt(n)), height);
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("3. Time it on whole tiles, beside a copy");
  bench::time_versus_copy(
      run, stream, pool.as_ref(), "tiles", std::size_t{side} * side,
      [&](auto in, auto out) { increment(stream, in.data(), out.data(), side, side, nullptr); },
      [](sample::pattern data, std::size_t i) { return data(i) + bench::laps; });
}

const bench::benchmark registered{measure};
