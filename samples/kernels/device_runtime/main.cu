// A kernel can print and allocate. Each draws on an area of a fixed size, which the host sets
// before the first launch. A pass proves that no line was lost, that blocks were disjoint, and that
// a full heap gave null.
#include "proof.cuh"
#include "recursion.cuh"

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/std/utility>

#include <algorithm>
#include <cstdio>
#include <utility>

using words = cuda::std::span<unsigned>;
constexpr unsigned threads = 1024;
constexpr unsigned block_words = 8192; // 32 MiB in all, which is twice the heap

constexpr unsigned got_null = 0xFFFFFFFF;

__device__ unsigned* blocks[threads];

__global__ void print(words values) {
  const auto i = cuda::gpu_thread.rank_as<unsigned>(cuda::grid);
  printf("%u %u\n", i, values[i]);
}

__global__ void allocate(words values) {
  const auto i = cuda::gpu_thread.rank(cuda::grid);
  blocks[i] = static_cast<unsigned*>(malloc(block_words * sizeof(unsigned)));
  for (unsigned word = 0; blocks[i] != nullptr && word < block_words; ++word) {
    blocks[i][word] = values[i] + word;
  }
}

// A block lives until it is freed, and only device code can do that.
__global__ void check_and_free(words values, words intact) {
  const auto i = cuda::gpu_thread.rank(cuda::grid);
  intact[i] = blocks[i] == nullptr ? got_null : 0;
  for (unsigned word = 0; blocks[i] != nullptr && word < block_words; ++word) {
    intact[i] += blocks[i][word] == values[i] + word ? 1 : 0;
  }
  free(cuda::std::exchange(blocks[i], nullptr));
}

// Once a kernel has used the heap or printf, their limits can no longer be set.
cudaError_t raise_limit(cudaLimit which, std::size_t bytes) {
  std::size_t now = 0;
  const cudaError_t status = cudaDeviceGetLimit(&now, which);
  return status != cudaSuccess || now >= bytes ? status : cudaDeviceSetLimit(which, bytes);
}

// The test.
void device_runtime(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  sample::check(raise_limit(cudaLimitPrintfFifoSize, 4U << 20U));
  sample::check(raise_limit(cudaLimitMallocHeapSize, 16U << 20U));
  sample::check(raise_limit(cudaLimitStackSize, 4096)); // for every thread that the GPU can hold
  const auto config = sample::distribute<256>(threads);
  const sample::pattern data = run.pattern(0);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto values = cuda::make_buffer<unsigned>(stream, pool.as_ref(), threads, cuda::no_init);
  cuda::launch(stream, config, sample::write_pattern{}, data, values);
  const sample::output<unsigned> out{run, stream, pool.as_ref(), threads};

  run.step("1. Print from every thread");
  const auto lines = proof::catch_lines(threads, [&] {
    cuda::launch(stream, config, print, values);
    stream.sync(); // the host prints them only now
  });
  run.expect_data("the printed words", lines, threads, data);

  run.step("2. Ask the heap for more than it has");
  cuda::launch(stream, config, allocate, values);
  cuda::launch(stream, config, check_and_free, values, out.span());
  const auto intact = out.download();
  out.expect_on_host("each block's words", intact,
                     [&](std::size_t i) { return intact[i] == got_null ? got_null : block_words; });
  const auto nulls = std::ranges::count(intact, got_null);
  run.expect(0 < nulls && std::cmp_less(nulls, threads), "some requests gave null, and not all: {}",
             nulls);

  recursion::test(run, stream, out);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, device_runtime);
}
