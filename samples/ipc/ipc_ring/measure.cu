// Times the ring beside plain uploads. The consumer works on each batch, for less time than its
// upload takes.
#include "main.cu"

#include <bench/bench.cuh>

constexpr std::size_t per_lap = 64;

void measure(const sample::context& run) {
  if (!run.flag("--benchmark")) {
    return;
  }
  proof::plan plan{.words =
                       run.elements<unsigned>({.device = 5, .host = 4, .default_bytes = 8U << 20U}),
                   .batches = per_lap * bench::laps,
                   .work = 511};
  const std::size_t bytes = per_lap * plan.words * sizeof(unsigned);
  // The ring is as full at the end of a lap as at its start, apart from the warm-up.
  const auto time = [&](const char* name, std::size_t slots) {
    run.step("4. Time a ring of {}", slots);
    plan.slots = slots;
    bench::host_timer timer;
    stream_to_child(run, plan, [&](const auto& send) {
      for (std::size_t first = 0; first < plan.batches; first += per_lap) {
        timer.lap([&] { send(first, per_lap); });
      }
    });
    bench::report(run, bench::kind::host_rate, name, {timer.seconds(), bytes});
    return timer.seconds();
  };
  time("one_slot", 1);
  const std::vector<double> ring = time("ring", 4);

  run.step("5. Time the same uploads, with no consumer");
  const cuda::stream stream{cuda::devices[run.device()]};
  cuda::device_memory_pool pool{stream.device()};
  const proof::batches batches{run, stream, plan};
  const sample::output<unsigned> slot{run, stream, pool.as_ref(), plan.words};
  const std::vector<double> alone = bench::host_timer{}.repeat([&] {
    for (std::size_t number = 0; number < per_lap; ++number) {
      cuda::copy_bytes(stream, batches(number), slot.span());
    }
    stream.sync();
  });
  slot.expect("the last batch", [&](std::size_t i) { return batches(per_lap - 1)[i]; });
  bench::report(run, bench::kind::host_rate, "upload", {alone, bytes});
  bench::report(run, bench::kind::fraction, "ring_of_upload", {.values = ring, .reference = alone});
}

const bench::benchmark registered{
    measure, {{"--benchmark", "", "Also time the ring, beside plain uploads"}}};
