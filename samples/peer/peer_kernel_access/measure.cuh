// Times a kernel's loads from a peer, its stores, and both at once. Each lap triples the result of
// the one before, so the last comparison proves them all.
#pragma once

#include <sample/sample.cuh>
#include <sample/stopwatch.cuh>

#include <string>

namespace measure {

/// The lesson has left 9 * data in `remote`, and both streams idle.
inline void kernels(const sample::context& run, const std::string& kind, cuda::stream_ref here,
                    const sample::guarded<unsigned>& local, cuda::stream_ref there,
                    const sample::guarded<unsigned>& remote, sample::pattern data) {
  using words = cuda::std::span<unsigned>;
  const auto config = sample::distribute<256>(local.span().size());
  sample::stopwatch loads;
  sample::stopwatch stores;
  sample::stopwatch both;
  unsigned factor = 9; // it reaches 3 to the 20th, which fits
  const auto timed = [&](sample::stopwatch& watch, words from, words to) {
    watch.lap(here, [&] { cuda::launch(here, config, sample::triple{}, from, to); });
    factor *= 3;
  };
  for (unsigned lap = 0; lap < sample::timing_calls; ++lap) {
    timed(loads, remote.span(), local.span());
    timed(stores, local.span(), remote.span());
    timed(both, remote.span(), remote.span());
  }
  there.wait(here);
  remote.expect("the timed stores", [&](std::size_t i) { return factor * data(i); });
  local.expect("the timed loads", [&](std::size_t i) { return factor / 9 * data(i); });

  const int a = here.device().get();
  const int b = there.device().get();
  const std::size_t bytes = local.span().size_bytes();
  const std::string outward = sample::format("{}_{}_to_{}", kind, a, b);
  sample::link_rate(run, sample::format("{}_{}_from_{}", kind, a, b), {kind + "_loads", b, a},
                    bytes, loads.seconds());
  sample::link_rate(run, outward, {kind, a, b}, bytes, stores.seconds());
  sample::link_rate(run, outward + "_two_way", {kind + "_two_way", a, b, true}, 2 * bytes,
                    both.seconds());
}

} // namespace measure
