// The GPU can only reach pinned memory, so the driver copies a std::vector through a pinned buffer
// of its own, on one thread. That thread is the limit. stager.cuh does the same job with several.
// A pass proves every timed copy: each lands further along, so none overwrites equal data.
#include "stager.cuh"

#include <sample/numa.hpp>
#include <sample/sample.cuh>

#include <cuda/devices>

#include <chrono>
#include <thread>

namespace {

using words = std::span<unsigned>;

constexpr std::size_t slide = 1024; // words
constexpr std::size_t room = (slide * sample::timing_calls) + sample::guard;

struct times {
  std::vector<double> up;
  std::vector<double> down;
};

// `host` holds n words at its start. They go up and come back, one slide further along each time.
template <class Upload, class Download>
times round_trips(words host, words gpu, std::size_t n, Upload upload, Download download) {
  const auto timed = [n](auto copy, words from, words to) {
    const auto start = std::chrono::steady_clock::now();
    copy(std::as_bytes(from.first(n)), std::as_writable_bytes(to.first(n)));
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  };
  times taken;
  for (std::size_t trip = 0; trip < sample::timing_calls; ++trip) {
    const std::size_t at = trip * slide;
    const double up = timed(upload, host.subspan(at), gpu.subspan(at));
    const double down = timed(download, gpu.subspan(at), host.subspan(at + slide));
    if (trip > 0) { // the first is a warm-up
      taken.up.push_back(up);
      taken.down.push_back(down);
    }
  }
  return taken;
}

void pageable_staging(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  run.require(device.attribute<cudaDevAttrHostNumaMemoryPoolsSupported>() != 0,
              "pinned memory pools");
  const std::size_t n =
      run.elements<unsigned>({.device = 1, .host = 1, .default_bytes = (768U << 20U) + 12});
  const std::size_t bytes = n * sizeof(unsigned);

  // Keep this thread, and the pinned memory, on the NUMA node that is nearest to the GPU.
  const int node = sample::run_on_numa_node(device.attribute<cudaDevAttrHostNumaId>());
  cuda::pinned_memory_pool pinned{node};
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto gpu = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + room, cuda::no_init);
  cuda::fill_bytes(stream, gpu, sample::poison);
  std::vector<unsigned> host(n + room);

  const auto measure = [&](const char* what, sample::pattern data, auto upload, auto download) {
    data.write_to(host.data(), n);
    std::ranges::fill(words{host}.subspan(n), sample::poison * 0x01010101U);
    times taken = round_trips(host, {gpu.data(), gpu.size()}, n, upload, download);
    run.expect_data(what, words{host}.last(n + sample::guard), n, data);
    const words after = words{gpu.data(), gpu.size()}.last(slide + sample::guard);
    run.expect_poison("the guard on the GPU", sample::read_back(stream, after));
    return taken;
  };

  run.step("1. Copy a std::vector up and down with cudaMemcpyAsync");
  const auto direct = [&](std::span<const std::byte> from, std::span<std::byte> to) {
    sample::check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDefault, stream.get()));
    stream.sync();
  };
  const times plain = measure("the plain round trips", run.pattern(0), direct, direct);

  // Enough to fill the bus even while the host's memory is busy, with one core to spare.
  const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 2U, 16U) - 1;
  run.step("2. Stage it through pinned slots, on {} threads", threads);
  // Small slots for a small size, so that each is still used more than once.
  stager ring{device, pinned.as_ref(), threads,
              std::min(cuda::ceil_div(n, 4 * threads) * sizeof(unsigned), 3UL << 20U)};
  const times staged = measure(
      "the staged round trips", run.pattern(1),
      [&](auto from, auto to) { ring.upload(stream, from, to); },
      [&](auto from, auto to) { ring.download(stream, from, to); });

  run.metric("plain_upload", sample::median(plain.up) * 1e3, "ms", sample::better::lower);
  run.metric("plain_download", sample::median(plain.down) * 1e3, "ms", sample::better::lower);
  run.rate("staged_upload", bytes, staged.up);
  run.rate("staged_download", bytes, staged.down);
  run.speedup("speedup", plain.up, staged.up);
  run.speedup("download_speedup", plain.down, staged.down);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, pageable_staging);
}
