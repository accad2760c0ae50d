// A GPU can upload, compute and download at the same time. Give each stage a stream and cut the
// data into chunks: while one chunk is processed, the next arrives and the one before leaves.
// A pass proves that every chunk of every timed pass went through all three stages, in order.
#include <sample/numa.hpp>
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/std/bit>

#include <algorithm>

namespace {

using words = cuda::std::span<unsigned>;

constexpr std::size_t chunks = 32; // the first goes up alone, and the last comes down alone
constexpr cuda::copy_configuration in_order{.src_access_order = cuda::source_access_order::stream};

// The index and the rotation keep a fault that repeats on every pass from cancelling itself.
__host__ __device__ unsigned scramble(unsigned x, std::size_t i) {
  return cuda::std::rotl(x, 7) + static_cast<unsigned>(i);
}

struct process {
  __device__ void operator()(cuda::std::span<const unsigned> in, words out,
                             std::size_t first) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = scramble(in[i], first + i);
    }
  }
};

auto threads_for(std::size_t n) {
  return cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
}

void serial(cuda::stream_ref stream, words host, words in, words out) {
  cuda::copy_bytes(stream, host, in, in_order);
  cuda::launch(stream, threads_for(host.size()), process{}, in, out, 0U);
  cuda::copy_bytes(stream, out, host, in_order);
  stream.sync();
}

void pipelined(cuda::stream_ref upload, cuda::stream_ref compute, cuda::stream_ref download,
               words host, words in, words out) {
  const std::size_t chunk = cuda::round_up(cuda::ceil_div(host.size(), chunks), 128); // 512 bytes
  for (std::size_t first = 0; first < host.size(); first += chunk) {
    const std::size_t size = std::min(chunk, host.size() - first);
    const auto part = [&](words whole) { return whole.subspan(first, size); };

    cuda::copy_bytes(upload, part(host), part(in), in_order);
    compute.wait(upload); // for what is queued there so far; the host does not block
    cuda::launch(compute, threads_for(size), process{}, part(in), part(out), first);
    download.wait(compute);
    cuda::copy_bytes(download, part(out), part(host), in_order);
  }
  download.sync(); // the last download follows everything else
}

void async_pipeline(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  run.require(device.attribute<cudaDevAttrHostNumaMemoryPoolsSupported>() != 0,
              "pinned memory pools");
  const std::size_t n =
      run.elements<unsigned>({.device = 2, .host = 1, .default_bytes = 256'000'012});

  // Keep this thread, and the pinned memory, on the NUMA node that is nearest to the GPU.
  const int node = sample::run_on_numa_node(device.attribute<cudaDevAttrHostNumaId>());
  cuda::pinned_memory_pool pinned{node};
  cuda::device_memory_pool pool{device};
  const cuda::stream upload{device};
  const cuda::stream compute{device};
  const cuda::stream download{device};

  run.step("1. Allocate; only copies of pinned memory can overlap");
  const auto poisoned = [&](auto resource) {
    auto buffer = cuda::make_buffer<unsigned>(download, resource, n + sample::guard, cuda::no_init);
    cuda::fill_bytes(download, buffer, sample::poison);
    return buffer;
  };
  auto host_buffer = poisoned(pinned.as_ref());
  auto in_buffer = poisoned(pool.as_ref());
  auto out_buffer = poisoned(pool.as_ref());
  download.sync(); // now the host and the other streams may use them
  const words host{host_buffer.data(), n};
  const words in{in_buffer.data(), n};
  const words out{out_buffer.data(), n};

  // Each pass starts from the result of the one before, so a slip in any of them shows at the end.
  const auto measure = [&](const char* what, sample::pattern data, auto pass) {
    data.write_to(host.data(), n);
    auto seconds = sample::time_calls(pass);
    const auto expected = [&](std::size_t i) {
      unsigned x = data(i);
      for (unsigned call = 0; call < sample::timing_calls; ++call) {
        x = scramble(x, i);
      }
      return x;
    };
    run.expect_data(what, host_buffer, n, sample::pure{expected});
    return seconds;
  };

  run.step("2. One stage after another, on one stream");
  const auto slow =
      measure("the serial result", run.pattern(0), [&] { serial(compute, host, in, out); });

  run.step("3. The same work in chunks, on three streams");
  const auto fast = measure("the pipelined result", run.pattern(1),
                            [&] { pipelined(upload, compute, download, host, in, out); });

  for (const words used : {in, out}) {
    const words after{used.data() + n, sample::guard};
    run.expect_poison("a guard on the GPU", sample::read_back(download, after));
  }
  run.metric("serial", sample::median(slow) * 1e3, "ms", sample::better::lower);
  run.metric("pipelined", sample::median(fast) * 1e3, "ms", sample::better::lower);
  run.rate("two_way", 2 * host.size_bytes(), fast); // the bus bounds this
  run.speedup("speedup", slow, fast);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, async_pipeline);
}
