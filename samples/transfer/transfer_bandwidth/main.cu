// To measure a copy: use pinned memory on the GPU's own NUMA node, warm up, time with events while
// the stream stays full, take a median, and verify the data before you believe the figure.
// A pass proves every timed copy.
#include <bench/plain_memory.cuh>
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>

#include <algorithm>
#include <cmath>
#include <vector>

using words = cuda::std::span<unsigned>;

// Copies n words at a time, with an event before and after each copy, and never waits. Each moves a
// part of its own: a copy that is repeated could be lost without a trace.
std::vector<cuda::timed_event> queue_copies(cuda::stream_ref stream, words from, words to,
                                            std::size_t n) {
  std::vector<cuda::timed_event> marks;
  marks.push_back(stream.record_timed_event());
  for (std::size_t first = 0; first < from.size(); first += n) {
    // In stream order, or the copy might begin before the event that is to mark its start.
    cuda::copy_bytes(stream, from.subspan(first, n), to.subspan(first),
                     {.src_access_order = cuda::source_access_order::stream});
    marks.push_back(stream.record_timed_event());
  }
  return marks;
}

// The first copy is a warm-up, and is left out.
double median_seconds(const std::vector<cuda::timed_event>& marks) {
  marks.back().sync(); // an event has no time until the stream has reached it
  std::vector<double> lengths;
  for (std::size_t i = 2; i < marks.size(); ++i) {
    lengths.push_back(cuda::std::chrono::duration<double>{marks[i] - marks[i - 1]}.count());
  }
  std::ranges::sort(lengths);
  return lengths[lengths.size() / 2];
}

// The test.
void transfer_bandwidth(const sample::context& run) {
  constexpr unsigned copies = 4;
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t all =
      run.elements<unsigned>({.device = 2, .host = 2, .default_bytes = 64U << 20U});
  const std::size_t n = std::clamp(all / copies, 1UL, 1UL << 22U); // 16 MiB fills the bus

  // Keep this thread on the NUMA node that is nearest to the GPU. What it pins then lies there too.
  sample::run_on_numa_node(device.attribute<cudaDevAttrHostNumaId>());
  const cuda::stream stream{device};

  run.step("1. Queue {} uploads, each between two events, and do not wait between them", copies);
  auto host = cuda::make_buffer<unsigned>(stream, bench::plain_pinned_memory{device}, copies * n,
                                          cuda::no_init);
  auto memory = cuda::make_buffer<unsigned>(stream, bench::plain_memory{device},
                                            host.size() + sample::guard, cuda::no_init);
  const sample::guarded gpu{run, stream, memory};
  stream.sync();
  run.pattern(0).write_to(host.data(), host.size());
  const auto marks = queue_copies(stream, host, gpu.span(), n);

  run.step("2. Take the median of all but the first, and verify the data");
  const double rate = static_cast<double>(n * sizeof(unsigned)) / median_seconds(marks);
  gpu.expect("the uploads", run.pattern(0));
  run.note("{} bytes at {} GB/s", n * sizeof(unsigned), std::round(rate / 1e8) / 10);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, transfer_bandwidth);
}
