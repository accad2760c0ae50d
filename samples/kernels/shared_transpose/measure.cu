// Times a transpose on whole tiles. The matrix is not square, and each result is taken for a matrix
// of the first shape again, so no pass undoes the one before.
#include "main.cu"

#include <bench/versus_copy.cuh>

void measure(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      run.elements<unsigned>({.device = 3, .host = 1, .default_bytes = 256U << 20U});
  const unsigned rows = cuda::round_up(static_cast<unsigned>(std::sqrt(n)), side);
  const unsigned columns = rows + side;
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  const auto expected = [&](sample::pattern data, std::size_t i) {
    for (unsigned lap = 0; lap < bench::laps; ++lap) {
      i = (i % rows * columns) + (i / rows);
    }
    return data(i);
  };
  const auto time = [&](const char* name, auto work) {
    const auto pass = [&](auto in, auto out) {
      work(stream, in.data(), out.data(), rows, columns);
    };
    bench::time_versus_copy(run, stream, pool.as_ref(), name, std::size_t{rows} * columns, pass,
                            expected);
  };
  run.step("4. Time each on whole tiles, beside a copy");
  time("direct", transpose<direct>);
  time("tiled", transpose<through_tile<0>>);
  time("padded", transpose<through_tile<1>>);
}

const bench::benchmark registered{measure};
