// To measure a copy: use pinned memory on the GPU's own NUMA node, warm up, time with events while
// the stream stays full, take a median, and verify the data before you believe the figure.
// A pass proves every timed copy, here and in the full benchmark of measure.cuh.
#include "measure.cuh"

#include <sample/numa.hpp>
#include <sample/plain_memory.cuh>
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>

#include <algorithm>
#include <vector>

namespace {

constexpr unsigned laps = 4; // the first is a warm-up

void time_uploads(const sample::context& run, cuda::device_ref device, std::size_t n) {
  const sample::plain_pinned_memory pinned{device};
  const sample::plain_memory on_gpu{device};
  const cuda::stream stream{device};

  run.step("1. Queue {} uploads, each between two events, and do not wait between them", laps);
  // Each lap moves a part of its own. A copy that is repeated could be lost without a trace.
  auto host = cuda::make_buffer<unsigned>(stream, pinned, laps * n, cuda::no_init);
  auto memory =
      cuda::make_buffer<unsigned>(stream, on_gpu, host.size() + sample::guard, cuda::no_init);
  const sample::guarded gpu{run, stream, memory};
  stream.sync();
  run.pattern(0).write_to(host.data(), host.size());

  std::vector<cuda::timed_event> marks;
  marks.push_back(stream.record_timed_event());
  for (std::size_t first = 0; first < host.size(); first += n) {
    // In stream order, or the copy might begin before the event that is to mark its start.
    cuda::copy_bytes(stream, cuda::std::span{host.data() + first, n}, gpu.span().subspan(first),
                     {.src_access_order = cuda::source_access_order::stream});
    marks.push_back(stream.record_timed_event());
  }

  run.step("2. Verify them, and then take the median of all but the first");
  gpu.expect("the uploads", run.pattern(0)); // it waits for the stream, and so for every event
  std::vector<double> seconds;
  for (unsigned lap = 1; lap < laps; ++lap) {
    const cuda::std::chrono::duration<double> taken = marks[lap + 1] - marks[lap];
    seconds.push_back(taken.count());
  }
  const std::size_t bytes = n * sizeof(unsigned);
  run.note("{} bytes at {:.1f} GB/s", bytes, sample::gb_per_second(bytes, sample::median(seconds)));
}

void transfer_bandwidth(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      run.elements<unsigned>({.device = 2, .host = 2, .default_bytes = (512U << 20U) + 12});

  // Keep this thread on the NUMA node that is nearest to the GPU. What it pins then lies there too.
  sample::run_on_numa_node(device.attribute<cudaDevAttrHostNumaId>());
  time_uploads(run, device, std::clamp(n / laps, 1UL, 1UL << 22U)); // 16 MiB fills the bus
  measure::every_direction(run, device, n);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, transfer_bandwidth, nullptr,
                      {{"--sweep", "", "Also measure each power of two from 4 KiB up to --size"}});
}
