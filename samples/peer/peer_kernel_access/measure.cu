// Times a kernel's loads from a peer, its stores, and both at once. Each lap triples the result of
// the one before, so the last comparison proves them all.
#include "main.cu"

#include <bench/bench.cuh>

#include <string>

struct multiple {
  sample::pattern data;
  unsigned factor;

  __host__ __device__ unsigned operator()(std::size_t i) const { return factor * data(i); }
};

void time_kernels(const sample::context& run, const std::string& kind, cuda::stream_ref here,
                  const sample::guarded<unsigned>& local, cuda::stream_ref there,
                  const sample::guarded<unsigned>& remote, sample::pattern data) {
  const auto config = sample::distribute<256>(local.span().size());
  here.wait(there);

  bench::gpu_timer loads;
  bench::gpu_timer stores;
  bench::gpu_timer both;
  unsigned factor = 1; // it reaches 3 to the 18th, which fits
  const auto timed = [&](bench::gpu_timer& watch, words from, words to) {
    watch.lap(here, [&] { cuda::launch(here, config, sample::triple{}, from, to); });
    factor *= 3;
  };
  for (unsigned lap = 0; lap < bench::laps; ++lap) {
    timed(loads, remote.span(), local.span());
    timed(stores, local.span(), remote.span());
    timed(both, remote.span(), remote.span());
  }
  there.wait(here);
  bench::expect_in_place(run, "the timed stores", there, remote, multiple{data, factor});
  bench::expect_in_place(run, "the timed loads", here, local, multiple{data, factor / 9});

  const int a = here.device().get();
  const int b = there.device().get();
  const std::size_t bytes = local.span().size_bytes();
  const std::string outward = sample::format("{}_{}_to_{}", kind, a, b);
  const auto report = [&](const std::string& name, const core::gpu_link& link,
                          const bench::gpu_timer& timer) {
    bench::report(
        run, bench::kind::link_rate, name,
        {.values = timer.seconds(), .amount = link.both_ways ? 2 * bytes : bytes, .link = link});
  };
  report(sample::format("{}_{}_from_{}", kind, a, b), {kind + "_loads", b, a}, loads);
  report(outward, {kind, a, b}, stores);
  report(outward + "_two_way", {kind + "_two_way", a, b, true}, both);
}

void measure(const sample::context& run) {
  const auto pairs = bench::gpu_pairs(run, true);
  const auto n = bench::words_to_time(run, pairs, 1);
  with_each_pair(run, pairs, bench::memory::plain, "3. Time plain memory", n,
                 std::bind_front(time_kernels, run, "plain"));
  with_each_pair(run, pairs, bench::memory::pool, "3. Time pool memory", n,
                 std::bind_front(time_kernels, run, "pool"));
}

const bench::benchmark registered{measure};
