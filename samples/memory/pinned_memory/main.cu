// The GPU can reach host memory only while it is pinned. Allocate it that way, or register memory
// that you already have. Either kind can be copied asynchronously, or used in place by a kernel.
// A pass proves that data went from one kind, through the GPU, into the other.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <memory>
#include <vector>

namespace {

constexpr cuda::copy_configuration in_order{.src_access_order = cuda::source_access_order::stream};

struct invert {
  __device__ void operator()(cuda::std::span<const unsigned> in, unsigned* out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < in.size()) {
      out[i] = ~in[i];
    }
  }
};

bool is_pinned(const void* pointer) {
  cudaPointerAttributes where{};
  sample::check(cudaPointerGetAttributes(&where, pointer));
  return where.type == cudaMemoryTypeHost;
}

// The vector must not be resized or destroyed while the result lives.
auto pin(std::vector<unsigned>& memory) {
  const std::size_t bytes = memory.size() * sizeof(unsigned);
  sample::check(cudaHostRegister(memory.data(), bytes, cudaHostRegisterMapped));
  return std::unique_ptr<void, decltype(&cudaHostUnregister)>{memory.data(), cudaHostUnregister};
}

void pinned_memory(const sample::context& run) {
  namespace attr = cuda::device_attributes;
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  run.require(device.attribute<cudaDevAttrHostMemoryPoolsSupported>() != 0, "pinned memory pools");
  run.require(device.attribute(attr::host_register_supported), "registering host memory");
  run.require(device.attribute(attr::can_map_host_memory), "mapping host memory");
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 3});
  const sample::pattern data = run.pattern(0);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. Allocate pinned memory, and upload from it");
  auto allocated =
      cuda::make_buffer<unsigned>(stream, cuda::pinned_default_memory_pool(), n, cuda::no_init);
  stream.sync(); // the allocation is in stream order
  run.expect(is_pinned(allocated.data()), "it is pinned");
  data.write_to(allocated.data(), n);

  auto on_gpu =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  cuda::fill_bytes(stream, on_gpu, sample::poison);
  cuda::copy_bytes(stream, allocated, on_gpu, in_order);
  run.expect_data("the upload", sample::read_back(stream, on_gpu), n, data);

  run.step("2. Pin an ordinary vector");
  std::vector<unsigned> ours(n + sample::guard, sample::poison * 0x01010101U);
  run.expect(!is_pinned(ours.data()), "it starts pageable");
  auto registration = pin(ours);
  run.expect(is_pinned(ours.data()), "now it is pinned");

  run.step("3. Let a kernel write into the vector");
  unsigned* mapped = nullptr; // for registered memory, this may differ from the host's pointer
  sample::check(cudaHostGetDevicePointer(&mapped, ours.data(), 0));
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  cuda::launch(stream, config, invert{}, cuda::std::span{on_gpu.data(), n}, mapped);
  stream.sync();

  run.step("4. Unpin it");
  registration.reset();
  run.expect(!is_pinned(ours.data()), "it is pageable again");
  run.expect_data("what the kernel wrote", ours, n, [&](std::size_t i) { return ~data(i); });
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, pinned_memory);
}
