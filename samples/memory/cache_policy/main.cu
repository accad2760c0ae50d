// Data that is read once can push a small, busy table out of the L2 cache. A stream or a pointer
// can say which is which.
// A pass proves that the stream kept its window, and that no setting changed any data.
#include "compressible.cuh"

#include <sample/sample.cuh>

#include <cuda/annotated_ptr>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>

namespace attr = cuda::device_attributes;
using words = cuda::std::span<unsigned>;
constexpr std::size_t entries = 100'003;

struct look_up {
  template <class Table, class Out>
  __device__ void operator()(Table table, sample::pattern keys, Out out, std::size_t n) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < n) {
      out[i] = table[keys(i) % entries];
    }
  }
};

// Every kernel in the stream will now try to keep the table in the part that was set aside.
void keep_in_cache(const sample::context& run, cuda::stream_ref stream, words table) {
  const std::size_t largest = stream.device().attribute(attr::max_access_policy_window_size);
  cudaStreamAttrValue policy{};
  policy.accessPolicyWindow = {table.data(), std::min(table.size_bytes(), largest), 1.0F,
                               cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  sample::check(
      cudaStreamSetAttribute(stream.get(), cudaStreamAttributeAccessPolicyWindow, &policy));
  policy = {};
  sample::check(
      cudaStreamGetAttribute(stream.get(), cudaStreamAttributeAccessPolicyWindow, &policy));
  run.expect(policy.accessPolicyWindow.base_ptr == table.data(), "the stream has the window");
}

void cache_policy(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const sample::pattern values = run.pattern(0);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto table = cuda::make_buffer<unsigned>(stream, pool.as_ref(), entries, cuda::no_init);
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cuda::launch(stream, sample::distribute<256>(entries), sample::write_pattern{}, values, table);
  const auto look_up_and_check = [&](auto from, auto to, const auto& result, sample::pattern keys) {
    cuda::launch(stream, sample::distribute<256>(n), look_up{}, from, keys, to, n);
    stream.sync();
    result.expect("what was looked up", [&](std::size_t i) { return values(keys(i) % entries); });
  };

  run.step("1. Set part of the cache aside, and say by pointer what should persist there");
  // MIG has no part to set aside, and under MPS only the server may choose it.
  const bool can_persist = device.attribute(attr::max_persisting_l2_cache_size) > 0 &&
                           device.attribute<cudaDevAttrMpsEnabled>() == 0;
  std::size_t before = 0;
  if (can_persist) {
    sample::check(cudaDeviceGetLimit(&before, cudaLimitPersistingL2CacheSize));
    sample::check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, entries * sizeof(unsigned)));
  }
  const sample::finally undo{[&] {
    if (can_persist) {
      cudaCtxResetPersistingL2Cache(); // or the table would stay there
      cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, before);
    }
  }};

  using cuda::access_property;
  look_up_and_check(cuda::annotated_ptr<const unsigned, access_property::persisting>{table.data()},
                    cuda::annotated_ptr<unsigned, access_property::streaming>{out.data()}, out,
                    run.pattern(1));

  if (can_persist) {
    run.step("2. By stream: put a window over the table");
    keep_in_cache(run, stream, table);
    look_up_and_check(table.data(), out.data(), out, run.pattern(2));
    const cudaStreamAttrValue no_window{};
    sample::check(
        cudaStreamSetAttribute(stream.get(), cudaStreamAttributeAccessPolicyWindow, &no_window));
  }

  with_compressible(run, stream, n, [&](const auto& packed) {
    look_up_and_check(table.data(), packed.data(), packed, run.pattern(3));
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, cache_policy);
}
