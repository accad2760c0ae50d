// A cooperative group is a set of threads as a value. A function that takes one says which threads
// must call it, and is written once for groups of any size.
// A pass proves sums and scans over tiles, groups by label, and a filter with few atomics.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;
using words = cuda::std::span<unsigned>;

// Every thread of a group must take part in what the group does, so none may return early.
__device__ void with_own_element(words in, words out, const auto& compute) {
  const auto i = cg::this_grid().thread_rank();
  const unsigned result = compute(i < in.size() ? in[i] : 0);
  if (i < in.size()) {
    out[i] = result;
  }
}

template <unsigned Size>
__global__ void tile_sums(words in, words out) {
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
  with_own_element(in, out, [&](unsigned x) { return cg::reduce(tile, x, cg::plus<unsigned>{}); });
}

__global__ void running_sums(words in, words out) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  with_own_element(in, out, [&](unsigned x) { return cg::inclusive_scan(tile, x); });
}

__global__ void sums_by_label(words in, words out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  with_own_element(in, out, [&](unsigned x) {
    const cg::coalesced_group alike = cg::labeled_partition(warp, x % 4);
    return cg::reduce(alike, x, cg::plus<unsigned>{});
  });
}

// The threads that are in the branch together claim their places with one atomic.
__global__ void keep_odd(words in, words out, unsigned* count) {
  if (const auto i = cg::this_grid().thread_rank(); i < in.size() && in[i] % 2 == 1) {
    const cg::coalesced_group keeping = cg::coalesced_threads();
    const unsigned start = keeping.thread_rank() == 0 ? atomicAdd(count, keeping.size()) : 0;
    if (const unsigned place = keeping.shfl(start, 0) + keeping.thread_rank(); place < out.size()) {
      out[place] = in[i];
    }
  }
}

// The test.
void thread_groups(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 3});
  std::vector<unsigned> host = run.pattern(0).take(n);
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto in = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  const auto config = sample::distribute<256>(n);
  cuda::launch(stream, config, sample::write_pattern{}, run.pattern(0), in);

  const auto expect = [&](auto kernel, std::size_t size, auto counts) {
    const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
    cuda::launch(stream, config, kernel, in, out.span());
    proof::expect_sums(out, host, size, counts);
  };
  run.step("1. Reduce over tiles of 8 and of 32");
  expect(tile_sums<8>, 8, [](auto, auto) { return true; });
  expect(tile_sums<32>, 32, [](auto, auto) { return true; });
  run.step("2. Scan a tile");
  expect(running_sums, 16, std::greater_equal{});
  run.step("3. Partition a warp by a label");
  expect(sums_by_label, 32, [&](auto i, auto j) { return host[i] % 4 == host[j] % 4; });

  run.step("4. The threads that took a branch");
  std::erase_if(host, [](unsigned x) { return x % 2 == 0; });
  const sample::output<unsigned> count{run, stream, pool.as_ref(), 1};
  const sample::output<unsigned> kept{run, stream, pool.as_ref(), host.size() + 1};
  cuda::fill_bytes(stream, count.span(), 0);
  cuda::launch(stream, config, keep_odd, in, kept.span(), count.data());
  count.expect("their number", [&](std::size_t) { return host.size(); });
  proof::expect_in_any_order(kept, std::move(host));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, thread_groups);
}
