// With unified virtual addressing (UVA), the host and the GPUs share one address space, so a
// pointer alone says where its memory is.
// A pass proves that the driver knows each pointer, and that data crosses every kind of memory.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <vector>

// By default, copy_bytes may read its source before earlier work in the stream has written it.
constexpr cuda::copy_configuration in_order{.src_access_order = cuda::source_access_order::stream};

cudaPointerAttributes where_is(const void* pointer) {
  cudaPointerAttributes attributes{};
  sample::check(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

void unified_addressing(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  // Two buffers are on the GPU. Ask for room for four: managed memory must never fill it.
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 4});
  const sample::pattern data = run.pattern(0);
  const std::vector<unsigned> pageable = data.take(n);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const std::size_t count = n + sample::guard;
  auto on_gpu = cuda::make_buffer<unsigned>(stream, pool.as_ref(), count, cuda::no_init);
  auto managed = cuda::make_buffer<unsigned>(stream, cuda::managed_default_memory_pool(), count,
                                             cuda::no_init);
  auto pinned =
      cuda::make_buffer<unsigned>(stream, cuda::pinned_default_memory_pool(), count, cuda::no_init);
  const sample::wait_on_throw waiting{stream};
  const sample::guarded first{run, stream, on_gpu};
  const sample::guarded second{run, stream, managed};
  const sample::guarded third{run, stream, pinned};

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
  cuda::copy_bytes(stream, first.span(), managed, in_order);
  cuda::copy_bytes(stream, second.span(), pinned, in_order);
  first.expect("pageable to device", data); // this waits for the stream
  second.expect_on_host("device to managed", managed, data);
  third.expect_on_host("managed to pinned", pinned, data);

  run.step("3. Let a kernel read pinned host memory in place");
  run.expect(where_is(pinned.data()).devicePointer == pinned.data(),
             "it has the same address on the GPU");
  cuda::launch(stream, sample::distribute<256>(n), sample::invert{}, third.span(), first.span());
  first.expect("what the kernel read", [&](std::size_t i) { return ~data(i); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, unified_addressing);
}
