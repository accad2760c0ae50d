// An event marks a point in a stream. Another stream can wait for that point, the host can wait for
// it or ask about it, and two timed events measure the GPU's time between them.
// A pass proves that each stream saw the other's finished work, with no sync by the host.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

namespace {

struct triple {
  __device__ void operator()(cuda::std::span<unsigned> data) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size()) {
      data[i] *= 3;
    }
  }
};

void stream_events(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern data = run.pattern(0);
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());

  cuda::device_memory_pool pool{device};
  const cuda::stream owner{device};
  const cuda::stream helper{device};

  run.step("1. One stream writes, and records an event");
  auto buffer = cuda::make_buffer<unsigned>(owner, pool.as_ref(), n + sample::guard, cuda::no_init);
  const cuda::std::span words{buffer.data(), n};
  cuda::fill_bytes(owner, buffer, sample::poison);
  cuda::launch(owner, config, sample::write_pattern{}, data, words);
  const cuda::event written = owner.record_event(); // no timing, which makes it cheaper

  run.step("2. Another waits for it, and works between two timed events");
  helper.wait(written);
  const cuda::timed_event start = helper.record_timed_event();
  cuda::launch(helper, config, triple{}, words);
  const cuda::timed_event stop = helper.record_timed_event();

  run.step("3. The first waits in turn, before it reads and frees the buffer");
  owner.wait(stop);
  run.expect_data("the work of both streams", sample::read_back(owner, buffer), n,
                  [&](std::size_t i) { return 3 * data(i); });

  run.step("4. The host asks about the events");
  stop.sync(); // an event that is still pending has no time
  run.expect(written.is_done() && start.is_done(), "the earlier events are done too");
  const auto elapsed = stop - start;
  run.expect(elapsed.count() >= 0, "time ran forward between them");
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, stream_events);
}
