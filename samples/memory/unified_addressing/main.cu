// With unified virtual addressing (UVA), the host and the GPUs share one address space, so a
// pointer alone says where its memory is.
// A pass proves that the driver knows each pointer, and that data crosses every kind of memory.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <vector>

namespace {

constexpr cuda::copy_configuration in_order{.src_access_order = cuda::source_access_order::stream};

struct invert {
  __device__ void operator()(cuda::std::span<const unsigned> in,
                             cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < in.size()) {
      out[i] = ~in[i];
    }
  }
};

cudaPointerAttributes where_is(const void* pointer) {
  cudaPointerAttributes attributes{};
  sample::check(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

void unified_addressing(const sample::context& run) {
  namespace attr = cuda::device_attributes;
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(attr::unified_addressing), "unified addressing");
  run.require(device.attribute(attr::memory_pools_supported), "memory pools");
  run.require(device.attribute<cudaDevAttrHostMemoryPoolsSupported>() != 0, "pinned memory pools");
  run.require(device.attribute(attr::concurrent_managed_access), "managed memory pools");
  // Two buffers are on the GPU. Ask for room for four: managed memory must never fill it.
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 4});
  const sample::pattern data = run.pattern(0);
  const std::vector<unsigned> pageable = data.take(n);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const auto poisoned = [&](auto resource) {
    auto buffer = cuda::make_buffer<unsigned>(stream, resource, n + sample::guard, cuda::no_init);
    cuda::fill_bytes(stream, buffer, sample::poison);
    return buffer;
  };
  auto on_gpu = poisoned(pool.as_ref());
  auto managed = poisoned(cuda::managed_default_memory_pool());
  auto pinned = poisoned(cuda::pinned_default_memory_pool());

  run.step("1. Ask the driver about each pointer");
  run.expect(where_is(pageable.data()).type == cudaMemoryTypeUnregistered,
             "the vector is unregistered memory");
  run.expect(where_is(pinned.data()).type == cudaMemoryTypeHost,
             "the pinned buffer is host memory");
  run.expect(where_is(managed.data()).type == cudaMemoryTypeManaged,
             "the managed buffer is managed memory");
  const cudaPointerAttributes inside = where_is(on_gpu.data() + (n / 2)); // not only the start
  run.expect(inside.type == cudaMemoryTypeDevice, "the pool's buffer is device memory");
  run.expect_equal("its GPU", inside.device, device.get());

  run.step("2. Copy through all four, without naming a direction");
  // Read the vector before returning, so that no exception can free it under the copy.
  cuda::copy_bytes(stream, pageable, on_gpu,
                   {.src_access_order = cuda::source_access_order::during_api_call});
  cuda::copy_bytes(stream, cuda::std::span{on_gpu.data(), n}, managed, in_order);
  cuda::copy_bytes(stream, cuda::std::span{managed.data(), n}, pinned, in_order);
  run.expect_data("pageable to device", sample::read_back(stream, on_gpu), n, data);
  run.expect_data("device to managed", managed, n, data); // read_back waited for the stream
  run.expect_data("managed to pinned", pinned, n, data);

  run.step("3. Let a kernel read pinned host memory in place");
  run.expect(where_is(pinned.data()).devicePointer == pinned.data(),
             "it has the same address on the GPU");
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  cuda::launch(stream, config, invert{}, cuda::std::span{pinned.data(), n}, on_gpu);
  run.expect_data("what the kernel read", sample::read_back(stream, on_gpu), n,
                  [&](std::size_t i) { return ~data(i); });
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, unified_addressing);
}
