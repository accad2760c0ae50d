// A graph saves the cost of launching, so each kernel here is quicker to run than to launch.
// Every timed pass scales the result of the one before, so the last comparison proves them all.
#pragma once

#include <sample/core_tour.hpp>
#include <sample/sample.cuh>
#include <sample/turn.hpp>

#include <cuda/cmath>

#include <algorithm>

namespace measure {

/// `scale_half` is the lesson's kernel.
template <class Kernel>
void launches(const sample::context& run, cuda::stream_ref stream, cuda::stream_ref side,
              const sample::guarded<unsigned>& work, Kernel scale_half) {
  constexpr std::size_t tiny = 256; // elements for one block
  const std::size_t n = work.span().size();
  const auto some = work.span().first(std::min(n, std::clamp(n / tiny, 1UL, 500UL) * tiny));
  const sample::pattern data = run.pattern(0);
  const sample::wait_on_throw waiting{side};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, work.span());
  stream.sync();

  const auto launch_all = [&] {
    const auto one_block = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<tiny>());
    for (std::size_t first = 0; first < some.size(); first += tiny) {
      cuda::launch(stream, one_block, scale_half, some.subspan(first), 0U, 3U);
      cuda::launch(side, one_block, scale_half, some.subspan(first), 1U, 5U);
    }
  };
  const sample::host_turn turn;
  const auto launched = sample::time_calls_on_tour([&] {
    launch_all();
    stream.sync();
    side.sync();
  });

  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  side.wait(stream);
  launch_all();
  stream.wait(side);
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  const auto replayed = sample::time_calls([&] {
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    stream.sync();
  });

  work.expect("every timed pass", [&](std::size_t i) {
    unsigned x = data(i);
    for (unsigned pass = 0; i < some.size() && pass < 2 * sample::timing_calls; ++pass) {
      x *= i % 2 == 0 ? 3 : 5;
    }
    return x;
  });
  const std::size_t kernels = 2 * cuda::ceil_div(some.size(), tiny);
  run.note("{} kernels in each pass", kernels);
  run.latency("launched", kernels, launched);
  run.latency("replayed", kernels, replayed);
  run.speedup("speedup", launched, replayed);
}

} // namespace measure
