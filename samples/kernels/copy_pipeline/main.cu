// memcpy_async moves global memory into shared memory without passing through registers, while the
// threads do other work. A barrier says when one copy is done, and a pipeline keeps several going.
// A pass proves that each tile was whole when it was read, and was not overwritten before that.
#include <sample/sample.cuh>

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/pipeline>
#include <cuda/std/algorithm>

// A barrier has a constructor, which shared memory never runs. init() does its work.
#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr unsigned threads = 256;
constexpr unsigned tile_words = 1024;
constexpr unsigned tiles_in_block = 8;
constexpr unsigned stages = 3;

// This promises the alignment. Below 4 bytes, the copy quietly becomes an ordinary one.
using aligned = cuda::aligned_size_t<16>;
using words = cuda::std::span<unsigned>;

// Each thread reads what others have fetched.
__device__ void write_reversed(const unsigned* tile, unsigned* out) {
  for (unsigned i = threadIdx.x; i < tile_words; i += threads) {
    out[i] = tile[tile_words - 1 - i];
  }
}

struct with_barrier {
  __device__ void operator()(words in, words out) const {
    alignas(16) __shared__ unsigned tile[tile_words];
    __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
    const auto block = cooperative_groups::this_thread_block();
    const std::size_t first = cuda::block.rank(cuda::grid) * tile_words;
    if (block.thread_rank() == 0) {
      init(&arrived, threads);
    }
    block.sync();
    cuda::memcpy_async(block, &tile[0], &in[first], aligned{sizeof tile}, arrived);
    arrived.arrive_and_wait(); // for the threads, and for the copy
    write_reversed(tile, &out[first]);
  }
};

struct with_pipeline {
  __device__ void operator()(words in, words out) const {
    alignas(16) __shared__ unsigned tiles[stages][tile_words];
    auto pipeline = cuda::make_pipeline(); // each thread has its own, which needs no shared state
    const unsigned mine = threadIdx.x * 4; // and fetches 16 bytes of each tile

    const std::size_t begin = cuda::block.rank(cuda::grid) * tiles_in_block;
    const std::size_t end = cuda::std::min(begin + tiles_in_block, in.size() / tile_words);
    for (std::size_t used = begin, fetched = begin; used < end; ++used) {
      for (; fetched < end && fetched < used + stages; ++fetched) {
        pipeline.producer_acquire();
        cuda::memcpy_async(&tiles[fetched % stages][mine], &in[(fetched * tile_words) + mine],
                           aligned{16}, pipeline);
        pipeline.producer_commit();
      }
      pipeline.consumer_wait(); // for this thread's oldest copy; the later ones go on
      __syncthreads();          // and for the other threads'
      write_reversed(tiles[used % stages], &out[used * tile_words]);
      __syncthreads(); // before this stage is filled again
      pipeline.consumer_release();
    }
  }
};

// The test.
void copy_pipeline(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      cuda::round_up(run.elements<unsigned>({.device = 2, .host = 1}), tile_words);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto in = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);

  const auto show = [&](auto kernel, unsigned tiles_each, sample::pattern data) {
    const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
    cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, in);
    const auto config = cuda::make_config(
        cuda::grid_dims(cuda::ceil_div(n / tile_words, tiles_each)), cuda::block_dims<threads>());
    cuda::launch(stream, config, kernel, in, out.span());
    out.expect("the reversed tiles", [&](std::size_t i) { return data(i ^ (tile_words - 1)); });
  };
  run.step("1. One tile for each block, and a barrier");
  show(with_barrier{}, 1, run.pattern(0));
  run.step("2. {} tiles for each block, through a pipeline of {} stages", tiles_in_block, stages);
  show(with_pipeline{}, tiles_in_block, run.pattern(1));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, copy_pipeline);
}
