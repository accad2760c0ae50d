// A GPU can upload, compute and download at the same time. Give each stage a stream and cut the
// data into chunks: while one chunk is processed, the next arrives and the one before leaves.
// A pass proves that every chunk went through all three stages, in order.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/std/bit>

#include <algorithm>

using words = cuda::std::span<unsigned>;

constexpr std::size_t chunks = 32; // many, as nothing overlaps the first upload or last download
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

void in_chunks(cuda::stream_ref upload, cuda::stream_ref compute, cuda::stream_ref download,
               words host, words in, words out) {
  // Each chunk starts at a multiple of 512 bytes.
  const std::size_t chunk = cuda::round_up(cuda::ceil_div(host.size(), chunks), 128);
  for (std::size_t first = 0; first < host.size(); first += chunk) {
    const std::size_t size = std::min(chunk, host.size() - first);
    const auto part = [&](words whole) { return whole.subspan(first, size); };

    cuda::copy_bytes(upload, part(host), part(in), in_order);
    compute.wait(upload); // for what is queued there so far; the host does not block
    const auto config =
        cuda::make_config(cuda::grid_dims(cuda::ceil_div(size, 256)), cuda::block_dims<256>());
    cuda::launch(compute, config, process{}, part(in), part(out), first);
    download.wait(compute);
    cuda::copy_bytes(download, part(out), part(host), in_order);
  }
  download.sync(); // the last download follows everything else
}

// The test.
void async_pipeline(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});

  // Keep this thread, and the pinned memory, on the NUMA node that is nearest to the GPU.
  const int node = sample::run_on_numa_node(device.attribute<cudaDevAttrHostNumaId>());
  cuda::pinned_memory_pool pinned{node};
  cuda::device_memory_pool pool{device};
  const cuda::stream upload{device};
  const cuda::stream compute{device};
  const cuda::stream download{device};

  run.step("1. Allocate pinned memory, so that no copy holds up the host");
  const proof::buffers memory{run, download, pinned.as_ref(), pool.as_ref(), n};
  const sample::wait_on_throw waiting{upload, compute};
  download.sync(); // now the host and the other streams may use them

  run.step("2. Upload, process and download, in chunks on three streams");
  const sample::pattern data = run.pattern(0);
  data.write_to(memory.host.data(), n);
  in_chunks(upload, compute, download, memory.host.span(), memory.in.span(), memory.out.span());
  memory.expect("the result", [&](std::size_t i) { return scramble(data(i), i); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, async_pipeline);
}
