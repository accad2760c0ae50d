// An event marks a point in a stream. Another stream can wait for that point, the host can wait for
// it or ask about it, and two timed events measure the GPU's time between them.
// A pass proves that each stream saw the other's finished work, and that the host saw both.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <chrono>
#include <utility>

// Queues `work` to run once `ready` has happened, between two timed events. The host does not
// block.
auto run_after(cuda::event_ref ready, cuda::stream_ref stream, const auto& work) {
  stream.wait(ready);
  cuda::timed_event start = stream.record_timed_event();
  work();
  return std::pair{std::move(start), stream.record_timed_event()};
}

// The test.
void stream_events(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern data = run.pattern(0);
  const auto config = sample::distribute<256>(n);

  cuda::device_memory_pool pool{device};
  const cuda::stream owner{device};
  const cuda::stream helper{device};

  run.step("1. One stream writes, and records an event");
  const sample::output<unsigned> words{run, owner, pool.as_ref(), n};
  auto on_host = cuda::make_buffer<unsigned>(owner, cuda::pinned_default_memory_pool(),
                                             words.with_guard().size(), cuda::no_init);
  const sample::wait_on_throw waiting{helper}; // only its own stream orders a buffer's free

  cuda::launch(owner, config, sample::write_pattern{}, data, words.span());
  const cuda::event written = owner.record_event(); // no timing, which makes it cheaper

  run.step("2. Another waits for it, and works between two timed events");
  const auto began = std::chrono::steady_clock::now();
  const auto [start, stop] = run_after(
      written, helper, [&] { cuda::launch(helper, config, sample::triple{}, words.span()); });

  run.step("3. The first waits in turn, before it downloads and frees the buffer");
  owner.wait(stop);
  cuda::copy_bytes(owner, words.with_guard(), on_host,
                   {.src_access_order = cuda::source_access_order::stream});
  const cuda::event arrived = owner.record_event();

  run.step("4. The host waits for one event, and asks about the others");
  arrived.sync();
  const auto on_the_clock = std::chrono::steady_clock::now() - began;
  words.expect_on_host("the work of both streams", on_host,
                       [&](std::size_t i) { return 3 * data(i); });
  run.expect(written.is_done() && stop.is_done(), "the earlier events are done too");
  const std::chrono::nanoseconds elapsed{(stop - start).count()}; // a pending event has no time
  const bool possible = elapsed.count() > 0 && elapsed < on_the_clock;
  if (possible || !run.harness.is_confidential()) {
    run.expect(possible, "the kernel took some of the host's time");
  } else {
    run.note("the events' time is impossible, as it can be under confidential computing");
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, stream_events);
}
