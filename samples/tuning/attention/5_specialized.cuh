// One thread fetches keys and values into a ring, and two groups of four warps consume them.
#pragma once

#include "3_fused.cuh"
#include "4_hopper.cuh"

// The order of the keys does not matter, so the ragged tile goes first, and the others need no
// mask.
__device__ inline int last_tile(const heads& all) {
  return (all.length - 1) / 128 * 128;
}

// It holds keys, values, keys and so on. `turn` counts those tiles.
struct ring {
  static constexpr unsigned stages = 6;
  large_tile tiles[stages];
  large_tile queries;
  std::uint64_t has_queries;

  std::uint64_t full[stages];
  std::uint64_t empty[stages];

  __device__ void fill(unsigned turn, const CUtensorMap& from, int first) {
    wait_for(empty[turn % stages], (turn / stages) - 1); // a new barrier has passed phase -1
    tiles[turn % stages].fetch(from, first, full[turn % stages]);
  }
  __device__ const large_tile& take(unsigned turn) {
    wait_for(full[turn % stages], turn / stages);
    return tiles[turn % stages];
  }
  __device__ void release(unsigned turn) {
    if (threadIdx.x % 32 == 0) {
      ptx::mbarrier_arrive(&empty[turn % stages]);
    }
  }
};

__device__ inline void in_turn(const heads& all, ring& shared) {
  online_softmax running;
  float out[width / 2]{};
  float scores[64]{};
  unsigned weights[32];
  for (int first = last_tile(all), turn = 0; first >= 0; first -= 128, turn += 2) {
    start_scoring(scores, shared.queries, shared.take(turn));
    finish_product<0>(scores);
    shared.release(turn);
    running.weigh(scores, all.length - first);
    running.prepare(scores, weights, out);
    start_mixing(out, weights, shared.take(turn + 1));
    finish_product<0>(out);
    shared.release(turn + 1);
  }
  running.finish(all, out);
}

// The tensor cores mix one tile's values while the ordinary cores weigh the next tile's scores.
__device__ inline void overlapped(const heads& all, ring& shared) {
  online_softmax running;
  float out[width / 2]{};
  float scores[64]{};
  unsigned weights[32];
  start_scoring(scores, shared.queries, shared.take(0));
  finish_product<0>(scores);
  shared.release(0);
  running.weigh(scores, all.length - last_tile(all));
  running.prepare(scores, weights, out);

  int turn = 1;
  for (int first = last_tile(all) - 128; first >= 0; first -= 128, turn += 2) {
    const large_tile& values = shared.take(turn);
    start_scoring(scores, shared.queries, shared.take(turn + 1));
    start_mixing(out, weights, values);
    finish_product<1>(scores);
    running.weigh(scores, 128); // a branch here would make the compiler wait for both products
    finish_product<0>(out);
    shared.release(turn);
    shared.release(turn + 1);
    running.prepare(scores, weights, out);
  }
  start_mixing(out, weights, shared.take(turn));
  finish_product<0>(out);
  running.finish(all, out);
}

template <bool Overlap>
__global__ void __launch_bounds__(384, 1)
    specialized([[maybe_unused]] heads all,
                [[maybe_unused]] const __grid_constant__ CUtensorMap queries,
                [[maybe_unused]] const __grid_constant__ CUtensorMap keys,
                [[maybe_unused]] const __grid_constant__ CUtensorMap values) {
  if constexpr (has_wgmma) {
    extern __shared__ __align__(1024) unsigned char bytes[];
    auto& shared = reinterpret_cast<ring&>(bytes);
    if (threadIdx.x == 0) {
      for (unsigned i = 0; i < ring::stages; ++i) {
        ptx::mbarrier_init(&shared.full[i], 1);
        ptx::mbarrier_init(&shared.empty[i], 8);
      }
      ptx::mbarrier_init(&shared.has_queries, 1);
      shared.queries.fetch(queries, static_cast<int>(blockIdx.x * 128), shared.has_queries);
    }
    __syncthreads();
    if (threadIdx.x >= 256) { // these four warps give their registers to the other eight
      asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
      unsigned turn = 0;
      for (int first = last_tile(all); first >= 0 && threadIdx.x == 256; first -= 128) {
        shared.fill(turn++, keys, first);
        shared.fill(turn++, values, first);
      }
    } else {
      asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
      wait_for(shared.has_queries, 0);
      Overlap ? overlapped(all, shared) : in_turn(all, shared);
    }
  }
}

template <bool Overlap>
void on_hopper(cuda::stream_ref stream, heads all) {
  if (!can_use_wgmma()) {
    throw std::runtime_error{"this needs a Hopper GPU, and a build for sm_90a"};
  }
  const auto config = cuda::make_config(all.grid(), cuda::block_dims<384>(),
                                        cuda::dynamic_shared_memory<ring>(cuda::non_portable));
  cuda::launch(stream, config, specialized<Overlap>, all, describe(all, all.queries),
               describe(all, all.keys), describe(all, all.values));
}
