// Data that is read once can push a small, busy table out of the L2 cache. A stream or a pointer
// can say which is which.
// A pass proves that the stream kept its window, and that no setting changed any data.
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
  __device__ void operator()(Table table, auto keys, Out out, std::size_t n) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < n) {
      out[i] = table[keys(i) % entries];
    }
  }
};

// Every kernel in the stream will then try to keep the table. An empty one ends that.
cudaError_t keep_in_cache(cuda::stream_ref stream, words table) {
  const std::size_t largest = stream.device().attribute(attr::max_access_policy_window_size);
  cudaStreamAttrValue policy{};
  policy.accessPolicyWindow = {table.data(), std::min(table.size_bytes(), largest), 1.0F,
                               cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  return cudaStreamSetAttribute(stream.get(), cudaStreamAttributeAccessPolicyWindow, &policy);
}

void cache_policy(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern values = run.pattern(0);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto table = cuda::make_buffer<unsigned>(stream, pool.as_ref(), entries, cuda::no_init);
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cuda::launch(stream, sample::distribute<256>(entries), sample::write_pattern{}, values, table);
  const auto look_up_and_check = [&](auto from, auto to, sample::pattern keys) {
    cuda::launch(stream, sample::distribute<256>(n), look_up{}, from, keys, to, n);
    stream.sync();
    out.expect("what was looked up", [&](std::size_t i) { return values(keys(i) % entries); });
  };
  const cuda::annotated_ptr<const unsigned, cuda::access_property::persisting> kept{table.data()};
  const cuda::annotated_ptr<unsigned, cuda::access_property::streaming> passing{out.data()};

  // MIG has no part to set aside, and under MPS only the server may choose it.
  if (device.attribute(attr::max_persisting_l2_cache_size) == 0 ||
      device.attribute<cudaDevAttrMpsEnabled>() != 0) {
    run.note("no part of the cache can be set aside here, so only the pointers are tried");
    look_up_and_check(kept, passing, run.pattern(1));
    return;
  }

  run.step("1. Set part of the cache aside, and say by pointer what should persist there");
  std::size_t before = 0;
  sample::check(cudaDeviceGetLimit(&before, cudaLimitPersistingL2CacheSize));
  sample::check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, entries * sizeof(unsigned)));
  const sample::finally undo{[&] {
    cudaCtxResetPersistingL2Cache(); // or the table would stay there
    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, before);
  }};
  look_up_and_check(kept, passing, run.pattern(1));

  run.step("2. By stream: put a window over the table");
  sample::check(keep_in_cache(stream, table));
  cudaStreamAttrValue seen{};
  sample::check(cudaStreamGetAttribute(stream.get(), cudaStreamAttributeAccessPolicyWindow, &seen));
  run.expect(seen.accessPolicyWindow.base_ptr == table.data(), "the stream has the window");
  look_up_and_check(table.data(), out.data(), run.pattern(2));
  sample::check(keep_in_cache(stream, {}));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, cache_policy);
}
