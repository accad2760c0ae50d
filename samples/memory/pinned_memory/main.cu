// On most machines a GPU reaches only host memory that is pinned. Allocate it so, or register what
// you already have. Either kind can be copied asynchronously, or used in place by a kernel.
// A pass proves that data went from one kind, through the GPU, into the other.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <memory>
#include <vector>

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
  const cuda::device_ref device = cuda::devices[run.device()];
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

  const sample::output<unsigned> on_gpu{run, stream, pool.as_ref(), n};
  cuda::copy_bytes(stream, allocated, on_gpu.span(),
                   {.src_access_order = cuda::source_access_order::stream});
  on_gpu.expect("the upload", data);

  run.step("2. Pin an ordinary vector");
  std::vector<unsigned> ours(n + sample::guard, sample::poison_word);
  run.expect(!is_pinned(ours.data()), "it starts pageable");
  auto registration = pin(ours);
  const sample::wait_on_throw waiting{stream}; // no stream orders the unpinning, or a vector's end
  run.expect(is_pinned(ours.data()), "now it is pinned");

  run.step("3. Let a kernel write into the vector");
  unsigned* mapped = nullptr; // for registered memory, this may differ from the host's pointer
  sample::check(cudaHostGetDevicePointer(&mapped, ours.data(), 0));
  cuda::launch(stream, sample::distribute<256>(n), sample::invert{}, on_gpu.span(),
               cuda::std::span{mapped, n});
  stream.sync();
  run.expect_data("what the kernel wrote", ours, n, [&](std::size_t i) { return ~data(i); });

  run.step("4. Unpin it");
  registration.reset();
  run.expect(!is_pinned(ours.data()), "it is pageable again");
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, pinned_memory);
}
