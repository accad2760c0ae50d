// The blocks of a cluster run at the same time, and can reach each other's shared memory. So a
// table that is too large for one block can be spread over several, and still stay on the chip.
// A pass proves a histogram whose bins are spread over clusters of 2, 4 and 8 blocks.
#include <sample/sample.cuh>

#include <cooperative_groups.h>
#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <vector>

constexpr unsigned threads = 256;
constexpr unsigned bins_in_block = 8192; // 32 KiB, so 8 blocks hold more than any one could

__global__ void count_values(cuda::std::span<const unsigned> values,
                             cuda::std::span<unsigned> totals) {
  __shared__ unsigned counts[bins_in_block];
  const auto cluster = cooperative_groups::this_cluster();
  for (unsigned bin = threadIdx.x; bin < bins_in_block; bin += threads) {
    counts[bin] = 0;
  }
  cluster.sync(); // every block has started, and has cleared its bins

  for (auto i = cuda::gpu_thread.rank(cuda::grid); i < values.size();
       i += cuda::gpu_thread.count(cuda::grid)) {
    const unsigned bin = values[i] % (cluster.num_blocks() * bins_in_block);
    unsigned* theirs = cluster.map_shared_rank(&counts[0], bin / bins_in_block);
    atomicAdd(&theirs[bin % bins_in_block], 1);
  }
  cluster.sync(); // no block may read its bins, or exit, while others still add to them

  for (unsigned bin = threadIdx.x; bin < bins_in_block; bin += threads) {
    atomicAdd(&totals[(cluster.block_rank() * bins_in_block) + bin], counts[bin]);
  }
}

void check(cudaError_t status,
           cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

// A cluster needs room for all its blocks in one part of the GPU, which can leave some room unused.
int clusters_that_fit(unsigned blocks) {
  cudaLaunchAttribute shape{};
  shape.id = cudaLaunchAttributeClusterDimension;
  shape.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t config{dim3{blocks}, dim3{threads}, 0, nullptr, &shape, 1};
  int clusters = 0;
  check(cudaOccupancyMaxActiveClusters(&clusters, count_values, &config));
  return clusters;
}

// A small MIG instance, or a small GPU, may allow fewer than 8.
unsigned largest_cluster() {
  const cudaLaunchConfig_t config{dim3{8}, dim3{threads}, 0, nullptr, nullptr, 0};
  int blocks = 0;
  check(cudaOccupancyMaxPotentialClusterSize(&blocks, count_values, &config));
  return blocks;
}

// Counts each value modulo the number of bins, which is Blocks * bins_in_block.
template <unsigned Blocks>
void histogram(cuda::stream_ref stream, cuda::std::span<const unsigned> values,
               cuda::std::span<unsigned> totals) {
  cuda::fill_bytes(stream, totals, 0);
  // With clusters, grid_dims counts clusters, not blocks.
  const auto config = cuda::make_config(cuda::grid_dims(clusters_that_fit(Blocks)),
                                        cuda::cluster_dims<Blocks>(), cuda::block_dims<threads>());
  cuda::launch(stream, config, count_values, values, totals);
}

// The test.
template <unsigned Blocks>
void count_and_compare(const sample::context& run, cuda::stream_ref stream,
                       cuda::device_memory_pool_ref pool, std::size_t n) {
  if (const unsigned most = largest_cluster(); Blocks > most) {
    run.note("left out: a cluster here has at most {} blocks", most);
    return;
  }
  constexpr unsigned bins = Blocks * bins_in_block;
  const sample::pattern data = run.pattern(Blocks);
  const sample::output<unsigned> totals{run, stream, pool, bins};
  auto values = cuda::make_buffer<unsigned>(stream, pool, n, cuda::no_init);
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, values);

  const int clusters = clusters_that_fit(Blocks);
  run.expect(clusters > 0, "{} such clusters fit at once", clusters);
  histogram<Blocks>(stream, values, totals.span());

  std::vector<unsigned> expected(bins);
  for (std::size_t i = 0; i < n; ++i) {
    ++expected[data(i) % bins];
  }
  totals.expect("the histogram", [&](std::size_t bin) { return expected[bin]; });
}

void cluster_histogram(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute<cudaDevAttrClusterLaunch>() != 0 && largest_cluster() >= 2,
              "clusters");
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. Clusters of 2 blocks");
  count_and_compare<2>(run, stream, pool.as_ref(), n);
  run.step("2. Of 4");
  count_and_compare<4>(run, stream, pool.as_ref(), n);
  run.step("3. Of 8, the most that a kernel may use without opting in");
  count_and_compare<8>(run, stream, pool.as_ref(), n);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, cluster_histogram);
}
