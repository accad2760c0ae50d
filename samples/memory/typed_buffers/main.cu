// cuda::buffer owns typed memory from a resource. Its type records who may access it, and all that
// it does, from allocation to release, happens in the order of a stream.
// A pass proves each way of filling a buffer, and that a copy of one is a buffer of its own.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <type_traits>

// Any trivially copyable type can be an element.
struct reading {
  unsigned sensor;
  float value;

  bool operator==(const reading&) const = default;
};

// A buffer arrives in a kernel as a span, and a const buffer as a span of const.
struct amplify {
  __device__ void operator()(cuda::std::span<const reading> in, cuda::std::span<const int> gain,
                             cuda::std::span<reading> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < in.size()) {
      out[i] = {in[i].sensor, in[i].value * static_cast<float>(gain[i])};
    }
  }
};

// The test.
void typed_buffers(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<reading>({.device = 3, .host = 2});

  // Scaling by a power of two is exact, so the floats can be compared with ==.
  constexpr int factor = 4;
  const auto input = [ids = run.pattern(0), values = run.pattern(1)](std::size_t i) {
    return reading{ids(i), static_cast<float>(values(i))};
  };

  cuda::device_memory_pool pool{device};
  const auto pinned = cuda::pinned_default_memory_pool();
  const cuda::stream stream{device};

  run.step("1. Write a pinned buffer on the host");
  auto host = cuda::make_buffer<reading>(stream, pinned, n, cuda::no_init);
  stream.sync(); // the allocation is in stream order too
  for (std::size_t i = 0; i < n; ++i) {
    host.get_unsynchronized(i) = input(i);
  }

  run.step("2. Make device buffers: from a buffer, and from a value");
  auto first = cuda::make_buffer<reading>(stream, pool.as_ref(), host);
  // An integer on purpose: CCCL 3.2.0 fills with the wrong bits if the value is a float.
  const auto gain = cuda::make_buffer<int>(stream, pool.as_ref(), n, factor);

  // The pool decides the type, and both sides may use pinned memory. A cuda::host_buffer is for
  // the host alone: passing one to a kernel would not compile.
  static_assert(std::is_same_v<decltype(first), cuda::device_buffer<reading>>);
  static_assert(cuda::has_property<decltype(host), cuda::mr::host_accessible>);
  static_assert(cuda::has_property<decltype(host), cuda::mr::device_accessible>);

  run.step("3. Copy a buffer, and release the original early");
  const cuda::device_buffer<reading> copy{first}; // explicit, so no copy is made by accident
  run.expect(copy.data() != first.data(), "the copy has memory of its own");
  first.destroy(); // in stream order, so only after the copy has read it

  run.step("4. Pass the buffers to a kernel");
  auto memory = cuda::make_buffer<reading>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  const sample::guarded out{run, stream, memory};
  cuda::launch(stream, sample::distribute<256>(n), amplify{}, copy, gain, memory);

  run.step("5. Download into a new pinned buffer");
  const auto result = cuda::make_buffer<reading>(stream, pinned, memory);
  stream.sync(); // until now, the copy has only been queued
  out.expect_on_host("the amplified readings", result, [&](std::size_t i) {
    return reading{input(i).sensor, input(i).value * factor};
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, typed_buffers);
}
