// Times the lesson's two kernels on further patterns. Every timed pass is judged.
#include "main.cu"

#include <bench/bench.cuh>

void measure(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const cuda::stream stream{device};
  const sweep::allocation owned = sweep::allocate(run, device);
  const sweep::cells memory{owned.memory.get(), owned.count};
  auto reports = cuda::make_buffer<sweep::report>(stream, bench::plain_pinned_memory{device},
                                                  cuda::ceil_div(owned.count, sweep::check_tile),
                                                  cuda::no_init);
  const proof::judge judge{run, stream, memory, reports};

  bench::gpu_timer writing;
  bench::gpu_timer reading;
  for (unsigned pass = 0; pass < bench::laps; ++pass) {
    run.step("4. Time pattern {}{}", 2 + (pass / 2), pass % 2 == 0 ? "" : ", inverted");
    const sweep::stripes data{sweep::word{run.pattern(1 + (pass / 2))(0)} << 32U,
                              pass % 2 == 0 ? 0 : ~0ULL};
    writing.lap(stream, [&] { sweep::write(stream, data, memory); });
    reading.lap(stream, [&] { sweep::check(stream, data, memory, reports); });
    stream.sync();
    judge.expect_clean(data, sweep::total(reports));
  }
  judge.expect_guard();
  bench::report(run, bench::kind::gpu_rate, "write", {writing.seconds(), memory.size_bytes()});
  bench::report(run, bench::kind::gpu_rate, "read", {reading.seconds(), memory.size_bytes()});

  // What to hold those rates against, and how much of the GPU's whole memory was tested.
  const double clock = device.attribute<cudaDevAttrMemoryClockRate>() * 1e3; // two transfers a tick
  const double width = device.attribute<cudaDevAttrGlobalMemoryBusWidth>() / 8.0;
  const double share = static_cast<double>(memory.size_bytes()) / static_cast<double>(owned.total);
  bench::report(run, bench::kind::fact, "bus_limit",
                {.values = {2 * clock * width / 1e9}, .unit = "GB/s"});
  bench::report(run, bench::kind::fact, "coverage", {.values = {share}, .unit = "fraction"});
}

const bench::benchmark registered{measure};
