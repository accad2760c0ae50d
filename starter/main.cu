// Uploads numbers, squares them on the GPU, and checks what comes back. It needs only CCCL.
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/stream>
#include <cuda/version>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <iostream>
#include <numeric>
#include <stdexcept>

// With no error, earlier releases fill a buffer of floats with the wrong bits (before 3.3.4), and
// give every GPU the first one's default pool.
static_assert(CCCL_VERSION >= 3004000, "this needs CCCL 3.4 or newer");

namespace {

struct square {
  __device__ void operator()(cuda::std::span<const unsigned> in,
                             cuda::std::span<unsigned> out) const {
    // The grid is rounded up to whole blocks, so the last few threads have no element.
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = in[i] * in[i];
    }
  }
};

void work(cuda::device_ref device, std::size_t n) {
  // A stream knows its GPU, but make_buffer, fill_bytes, CUB and the C API use the current one.
  if (const cudaError_t status = cudaSetDevice(device.get()); status != cudaSuccess) {
    throw cuda::cuda_error{status, "cudaSetDevice"};
  }

  // Pools, then the stream, then buffers: a buffer frees itself to its pool, on its stream.
  cuda::device_memory_pool pool{device};
  const auto pinned = cuda::pinned_default_memory_pool();
  const cuda::stream stream{device};

  auto numbers = cuda::make_buffer<unsigned>(stream, pinned, n, cuda::no_init);
  stream.sync(); // allocating is queued work too, and the host is about to write there
  std::iota(numbers.begin(), numbers.end(), 1U);

  const auto in = cuda::make_buffer<unsigned>(stream, pool.as_ref(), numbers);
  auto out = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  cuda::launch(stream, config, square{}, in, out);
  const auto squares = cuda::make_buffer<unsigned>(stream, pinned, out);
  stream.sync(); // until now, the work has only been queued

  const auto is_square = [](unsigned number, unsigned result) { return result == number * number; };
  if (!std::equal(numbers.begin(), numbers.end(), squares.begin(), is_square)) {
    throw std::runtime_error{"a result is wrong"};
  }
  std::cout << "Squared " << n << " numbers on " << device.name() << '\n';
}

} // namespace

int main() {
  try {
    work(cuda::devices[0], 1'000'003);
  } catch (const std::exception& problem) {
    std::cerr << problem.what() << '\n';
    return 1;
  }
}
