// The GPU can only reach pinned memory, so the driver copies a std::vector through a pinned buffer
// of its own, on one thread. That thread is the limit. stager.cuh does the same job with several.
// A pass proves a staged upload and a staged download, and every copy that is then timed.
#include "measure.cuh"
#include "stager.cuh"

#include <sample/numa.hpp>
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>

#include <algorithm>
#include <thread>
#include <vector>

namespace {

void up_and_down(const sample::context& run, cuda::stream_ref stream,
                 cuda::device_memory_pool_ref pool, stager& ring, std::size_t n) {
  run.step("2. Upload a std::vector, change it, and download it into another");
  const std::vector<unsigned> source = run.pattern(0).take(n);
  auto memory = cuda::make_buffer<unsigned>(stream, pool, n + sample::guard, cuda::no_init);
  const sample::guarded gpu{run, stream, memory};
  const std::span on_gpu{memory.data(), memory.size()};
  std::vector<unsigned> copy(on_gpu.size());

  // Each call waits for the stream first, and returns once the data has arrived.
  ring.upload(stream, std::as_bytes(std::span{source}), std::as_writable_bytes(on_gpu));
  cuda::launch(stream, sample::distribute<256>(n), sample::invert{}, gpu.span());
  ring.download(stream, std::as_bytes(on_gpu), std::as_writable_bytes(std::span{copy}));
  gpu.expect_on_host("the round trip", copy, [&](std::size_t i) { return ~source[i]; });
}

void pageable_staging(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      run.elements<unsigned>({.device = 1, .host = 1, .default_bytes = (768U << 20U) + 12});

  // Keep this thread, and the pinned memory, on the NUMA node that is nearest to the GPU.
  const int node = sample::run_on_numa_node(device.attribute<cudaDevAttrHostNumaId>());
  cuda::pinned_memory_pool pinned{node};
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  // Enough to fill the bus even while the host's memory is busy, with one core to spare.
  const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 2U, 16U) - 1;
  run.step("1. Make a stager with {} threads, and keep it: pinning is slow", threads);
  // Small slots for a small size, so that each is still used more than once.
  const std::size_t slot = std::min(cuda::ceil_div(n, 4 * threads) * sizeof(unsigned), 3UL << 20U);
  stager ring{device, pinned.as_ref(), threads, slot};

  up_and_down(run, stream, pool.as_ref(), ring, cuda::ceil_div(n, 16)); // a part, to save time
  measure::both_ways(run, stream, pool.as_ref(), ring, n);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, pageable_staging);
}
