// cuda::std's algorithms run on the GPU when their first argument says so, and CUB's take one call
// when they are given a stream and a pool. Neither needs a kernel, or scratch memory, from you.
// A pass proves a transform, a count, a sort and a top-k against the standard library.
#include <sample/sample.cuh>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/execution>
#include <cuda/memory_pool>
#include <cuda/std/algorithm>
#include <cuda/std/execution>

using words = cuda::std::span<unsigned>;
using pool_ref = cuda::device_memory_pool_ref;
namespace execution = cuda::execution;

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status)};
  }
}

struct score {
  __host__ __device__ unsigned operator()(unsigned x) const { return x / 3; }
};
struct is_even {
  __host__ __device__ bool operator()(unsigned x) const { return x % 2 == 0; }
};

// Like the standard's own, these algorithms return only when they have finished.
auto score_and_count(cuda::stream_ref stream, pool_ref pool, words in, words scores) {
  const auto gpu =
      execution::gpu.with(cuda::get_stream, stream).with(cuda::mr::get_memory_resource, pool);
  cuda::std::transform(gpu, in.begin(), in.end(), scores.begin(), score{});
  return cuda::std::count_if(gpu, scores.begin(), scores.end(), is_even{});
}

// CUB's return at once. An environment says where they run, and where their scratch comes from.
auto environment(cuda::stream_ref stream, pool_ref pool, auto... more) {
  return cuda::std::execution::env{
      stream, cuda::std::execution::prop{cuda::mr::get_memory_resource, pool}, more...};
}

void descending(cuda::stream_ref stream, pool_ref pool, words in, words out) {
  check(cub::DeviceRadixSort::SortKeysDescending(in.data(), out.data(), in.size(), 0, 32,
                                                 environment(stream, pool)));
}

// CUB makes the caller say that any order, and any choice among equal keys, will do.
void greatest(cuda::stream_ref stream, pool_ref pool, words in, words out) {
  const auto any_order = execution::require(execution::determinism::not_guaranteed,
                                            execution::output_ordering::unsorted);
  check(cub::DeviceTopK::MaxKeys(in.data(), out.data(), in.size(), out.size(),
                                 environment(stream, pool, any_order)));
}

void best_in_order(cuda::stream_ref stream, pool_ref pool, words scores, words best) {
  auto unordered = cuda::make_buffer<unsigned>(stream, pool, best.size(), cuda::no_init);
  greatest(stream, pool, scores, unordered);
  descending(stream, pool, unordered, best);
}

// The test.
void parallel_algorithms(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 5, .host = 2});
  std::vector<unsigned> host = run.pattern(0).take(n);
  const auto as_on_host = [&](std::size_t i) { return host[i]; };
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto in = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0), in);

  run.step("1. Two standard algorithms, on the GPU");
  const sample::output<unsigned> scores{run, stream, pool.as_ref(), n};
  const auto even = score_and_count(stream, pool.as_ref(), in, scores.span());
  std::ranges::transform(host, host.begin(), score{});
  scores.expect("the scores", as_on_host);
  run.expect_equal("the number of even ones", even, std::ranges::count_if(host, is_even{}));

  run.step("2. CUB's sort, in one call");
  const sample::output<unsigned> sorted{run, stream, pool.as_ref(), n};
  descending(stream, pool.as_ref(), scores.span(), sorted.span());
  std::ranges::sort(host, std::greater{});
  sorted.expect("the sorted scores", as_on_host);

  run.step("3. The top 100, without sorting the rest");
  const sample::output<unsigned> best{run, stream, pool.as_ref(), std::min(n, std::size_t{100})};
  best_in_order(stream, pool.as_ref(), scores.span(), best.span());
  best.expect("the greatest scores", as_on_host);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, parallel_algorithms);
}
