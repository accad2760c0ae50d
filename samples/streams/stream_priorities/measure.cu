// Times how long short work waits behind long work. Each pass goes on from the result of the one
// before, so the last comparisons prove them all.
#include "main.cu"

#include <bench/bench.cuh>

void delay(const sample::context& run, const std::string& metric, cuda::device_memory_pool_ref pool,
           cuda::stream_ref slow, cuda::stream_ref quick, std::size_t n, sample::pattern data) {
  constexpr unsigned long_rounds = 20'000;
  constexpr std::size_t few = 1000;
  const sample::output<unsigned> big{run, slow, pool, n};
  const sample::output<unsigned> small{run, quick, pool, few};
  cuda::launch(slow, sample::distribute<256>(n), sample::write_pattern{}, data, big.span());
  cuda::launch(quick, sample::distribute<256>(few), sample::write_pattern{}, data, small.span());

  bench::host_timer timer;
  for (unsigned pass = 0; pass < bench::laps; ++pass) {
    cuda::launch(slow, sample::distribute<256>(n), churn{}, big.span(), long_rounds);
    timer.lap([&] {
      cuda::launch(quick, sample::distribute<256>(few), churn{}, small.span(), 1U);
      quick.sync();
    });
    slow.sync();
  }
  big.expect("the long work", after_rounds(data, bench::laps * long_rounds));
  small.expect("the short work", after_rounds(data, bench::laps));
  bench::report(run, bench::kind::latency, metric, {timer.seconds()});
}

void measure(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      run.elements<unsigned>({.device = 2, .host = 1, .default_bytes = 16'000'012});
  int least = 0;
  int greatest = 0;
  sample::check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  cuda::device_memory_pool pool{device};
  const cuda::stream background{device, least};
  const cuda::stream ordinary{device, least};
  const cuda::stream urgent{device, greatest};

  run.step("3. Time the short work: at the same priority, and then at the higher one");
  delay(run, "same_priority", pool.as_ref(), background, ordinary, n, run.pattern(1));
  delay(run, "high_priority", pool.as_ref(), background, urgent, n, run.pattern(2));
}

const bench::benchmark registered{measure};
