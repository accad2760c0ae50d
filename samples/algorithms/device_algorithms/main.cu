// Before you write a kernel, see if CUB has it: sort, scan, select and many more, tuned for each
// GPU. Each takes a stream, returns at once, and needs scratch memory, which a pool gives cheaply.
// A pass proves a stable sort, a scan and a selection against the standard library.
#include <sample/sample.cuh>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

void check(cudaError_t status,
           cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

// With null for the scratch, an algorithm only says how much it needs. A second call does the work.
template <class Algorithm>
void with_scratch(cuda::stream_ref stream, cuda::device_memory_pool_ref pool,
                  const Algorithm& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  auto scratch = cuda::make_buffer<std::byte>(stream, pool, bytes, cuda::no_init);
  check(call(scratch.data(), bytes));
} // the scratch is freed in the order of the stream, so after the work

struct is_even {
  __host__ __device__ bool operator()(unsigned x) const { return x % 2 == 0; }
};

// The test.
void device_algorithms(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 5, .host = 3});
  std::vector<unsigned> host = run.pattern(0).take(n);
  const auto as_on_host = [&](std::size_t i) { return host[i]; };

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto keys = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0), keys);

  run.step("1. Sort by the low 8 bits; keys that are equal in those keep their order");
  const sample::output<unsigned> sorted{run, stream, pool.as_ref(), n};
  with_scratch(stream, pool.as_ref(), [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(), n, 0, 8,
                                          stream.get());
  });
  std::ranges::stable_sort(host, {}, [](unsigned key) { return key % 256; });
  sorted.expect("the sorted keys", as_on_host);

  run.step("2. Scan: each element becomes the sum of those before it");
  const sample::output<unsigned> sums{run, stream, pool.as_ref(), n};
  with_scratch(stream, pool.as_ref(), [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, sorted.data(), sums.data(), n,
                                         stream.get());
  });
  std::exclusive_scan(host.begin(), host.end(), host.begin(), 0U);
  sums.expect("the running sums", as_on_host);

  run.step("3. Select the even sums; how many there are is a result too, and is on the GPU");
  std::erase_if(host, std::not_fn(is_even{}));
  const sample::guarded selected{run, stream,
                                 sorted.with_guard().first(host.size() + sample::guard)};
  auto count = cuda::make_buffer<unsigned>(stream, pool.as_ref(), 1, cuda::no_init);
  with_scratch(stream, pool.as_ref(), [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, sums.data(), selected.data(), count.data(),
                                 static_cast<std::int64_t>(n), is_even{}, stream.get());
  });
  run.expect_equal("their number", sample::read_back(stream, count)[0], host.size());
  selected.expect("the selection", as_on_host);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, device_algorithms);
}
