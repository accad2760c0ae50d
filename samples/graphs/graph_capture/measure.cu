// A graph saves the cost of launching, so each kernel here is quicker to run than to launch.
// Every timed pass scales the result of the one before, so the last comparison proves them all.
#include "main.cu"

#include <bench/bench.cuh>

#include <algorithm>

void measure(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const cuda::stream side{device};
  const sample::output<unsigned> work{run, stream, pool.as_ref(), n};

  run.step("4. Time tiny kernels: launched one by one, then replayed");
  constexpr std::size_t tiny = 256; // elements for one block

  const auto some = work.span().first(std::min(n, std::clamp(n / tiny, 1UL, 500UL) * tiny));
  const sample::pattern data = run.pattern(0);
  const sample::wait_on_throw waiting{side};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, work.span());
  stream.sync();

  const auto launch_all = [&] {
    const auto one_block = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<tiny>());
    for (std::size_t first = 0; first < some.size(); first += tiny) {
      cuda::launch(stream, one_block, scale_half{}, some.subspan(first), 0U, 3U);
      cuda::launch(side, one_block, scale_half{}, some.subspan(first), 1U, 5U);
    }
  };
  const bench::host_turn turn;
  const auto launch_and_wait = [&] {
    launch_all();
    stream.sync();
    side.sync();
  };
  const auto launched = bench::host_timer{}.repeat_on_tour(launch_and_wait);

  const auto graph = capture(stream, [&] {
    side.wait(stream);
    launch_all();
    stream.wait(side);
  });
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  const auto replayed = bench::host_timer{}.repeat([&] {
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    stream.sync();
  });

  work.expect("every timed pass", [&](std::size_t i) {
    unsigned x = data(i);
    for (unsigned pass = 0; i < some.size() && pass < 2 * bench::laps; ++pass) {
      x *= i % 2 == 0 ? 3 : 5;
    }
    return x;
  });
  const std::size_t kernels = 2 * cuda::ceil_div(some.size(), tiny);
  run.note("{} kernels in each pass", kernels);
  bench::report(run, bench::kind::latency, "launched", {launched, kernels});
  bench::report(run, bench::kind::latency, "replayed", {replayed, kernels});
  bench::report(run, bench::kind::speedup, "speedup", {.values = replayed, .reference = launched});
}

const bench::benchmark registered{measure};
