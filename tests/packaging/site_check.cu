// A site's check, as it was copied from the vector_add of release 0.2.0.
// A pass proves that every element went to the GPU, was added there, and came back.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <vector>

namespace {

struct add {
  __device__ void operator()(cuda::std::span<const unsigned> a, cuda::std::span<const unsigned> b,
                             cuda::std::span<unsigned> sum) const {
    // The grid is rounded up to whole blocks, so the last few threads have no element.
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < sum.size()) {
      sum[i] = a[i] + b[i];
    }
  }
};

void vector_add(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 3, .host = 3});

  const std::vector<unsigned> host_a = run.pattern(0).take(n);
  const std::vector<unsigned> host_b = run.pattern(1).take(n);

  // Pool, then stream, then buffers: a buffer frees itself to its pool, on its stream.
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::wait_on_throw waiting{stream}; // the vectors must outlive the copies from them

  run.step("1. Upload the inputs");
  const auto a = cuda::make_buffer<unsigned>(stream, pool.as_ref(), host_a);
  const auto b = cuda::make_buffer<unsigned>(stream, pool.as_ref(), host_b);

  run.step("2. Allocate the output");
  auto memory =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  // Only for the test, `memory` has spare elements and is filled with a marker, so that an element
  // that is missed or overrun will show. sum.span() is its first n.
  const sample::guarded sum{run, stream, memory};

  run.step("3. Add, with one thread for each element");
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  cuda::launch(stream, config, add{}, a, b, sum.span());

  run.step("4. Download the sum: the same call as the upload, into pinned host memory");
  const auto host_sum =
      cuda::make_buffer<unsigned>(stream, cuda::pinned_default_memory_pool(), memory);
  stream.sync(); // until now, the work has only been queued
  sum.expect_on_host("a + b", host_sum, [&](std::size_t i) { return host_a[i] + host_b[i]; });
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, vector_add);
}
