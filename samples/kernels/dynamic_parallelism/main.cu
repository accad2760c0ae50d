// A kernel can launch kernels, for work whose shape only the GPU discovers. A parent cannot wait
// for its children. A tail launch can: it runs once all of them are done, and sees what they wrote.
// A pass proves that each node of a tree was visited once, and summed after its whole subtree.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>
#include <vector>

// The children of node i are 2i + 1 and 2i + 2.
struct tree {
  cuda::std::span<const unsigned> values;
  cuda::std::span<unsigned> visits;
  cuda::std::span<unsigned> sums;
};

__global__ void sum_up(tree all, unsigned node) {
  unsigned sum = all.values[node];
  for (unsigned child = (2 * node) + 1; child <= (2 * node) + 2 && child < all.sums.size();
       ++child) {
    sum += all.sums[child];
  }
  all.sums[node] = sum;
}

// NOLINTBEGIN(misc-no-recursion,modernize-use-nullptr): clang misreads the launches
__global__ void visit(tree all, unsigned node) {
  for (unsigned child = (2 * node) + 1; child <= (2 * node) + 2 && child < all.sums.size();
       ++child) {
    visit<<<1, 1, 0, cudaStreamFireAndForget>>>(all, child);
  }
  sum_up<<<1, 1, 0, cudaStreamTailLaunch>>>(all, node);
  // The host never hears of a launch that fails here, unless the kernel tells it.
  atomicAdd(&all.visits[node], cudaGetLastError() == cudaSuccess ? 1 : 1000);
}
// NOLINTEND(misc-no-recursion,modernize-use-nullptr)

// The test.
void dynamic_parallelism(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  // Each node launches twice, and by default 2048 launches may be pending.
  const std::size_t n =
      std::min<std::size_t>(run.elements<unsigned>({.device = 3, .host = 2}), 500);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> visits{run, stream, pool.as_ref(), n};
  const sample::output<unsigned> sums{run, stream, pool.as_ref(), n};
  cuda::fill_bytes(stream, visits.span(), 0);
  auto values = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0), values);

  run.step("1. Launch the root of a tree of {} nodes; the stream waits for all that follows", n);
  const auto one_thread = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<1>());
  cuda::launch(stream, one_thread, visit, tree{values, visits.span(), sums.span()}, 0U);
  visits.expect("the visits", [](std::size_t /*node*/) { return 1U; });

  run.step("2. Each tail launch saw the sums of its children");
  std::vector<unsigned> expected = run.pattern(0).take(n);
  for (std::size_t node = n - 1; node > 0; --node) {
    expected[(node - 1) / 2] += expected[node];
  }
  sums.expect("the sums of the subtrees", [&](std::size_t node) { return expected[node]; });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, dynamic_parallelism);
}
