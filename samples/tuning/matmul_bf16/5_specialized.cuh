// One warp only fetches, and eight only multiply. They meet at the barriers of the ring.
#pragma once

#include "4_wgmma.cuh"

#include <cuda/devices>

// The tiles that `Blocks` blocks take together lie one below the other.
template <int Blocks>
struct schedule {
  int down, across, steps;

  // Calls visit(top, left) for this block's tiles. They go down a band of 2048 rows and then along
  // it, so that the tiles in work at one time share what they read, in the L2 cache.
  __device__ void each_tile(const auto& visit) const {
    constexpr int band = 16 / Blocks;
    const int block = static_cast<int>(blockIdx.x);
    for (int i = block / Blocks; i < down * across; i += static_cast<int>(gridDim.x) / Blocks) {
      const int first = i / (band * across) * band;
      const int height = min(band, down - first);
      const int within = i % (band * across);
      visit((((first + (within % height)) * Blocks) + (block % Blocks)) * 128,
            within / height * 256);
    }
  }
};

template <int Blocks>
__device__ void produce(workspace& shared, const tensor_maps& maps, schedule<Blocks> plan) {
  unsigned turn = 0;
  plan.each_tile([&](int top, int left) {
    for (int step = 0; step < plan.steps; ++step, ++turn) {
      wait_for(shared.empty[turn % stages], (turn / stages) - 1); // a new barrier has passed -1
      shared.fetch<Blocks>(maps, turn, top, left, step * depth);
    }
  });
}

// Tells each block that writes into a stage that this warp has done with it.
template <int Blocks>
__device__ void release(std::uint64_t& empty) {
  if (Blocks == 1 && lane() == 0) {
    ptx::mbarrier_arrive(&empty);
  } else if (lane() < Blocks) {
    asm volatile("{ .reg .b32 theirs; mapa.shared::cluster.u32 theirs, %0, %1;\n"
                 "mbarrier.arrive.shared::cluster.b64 _, [theirs]; }" ::"r"(shared_address(&empty)),
                 "r"(lane())
                 : "memory");
  }
}

template <int Blocks>
__device__ void consume(workspace& shared, const tensor_maps& maps, schedule<Blocks> plan) {
  unsigned turn = 0;
  float sums[128];
  plan.each_tile([&](int top, int left) {
    shared.start_product(sums, turn++, false);
    for (int step = 1; step < plan.steps; ++step, ++turn) {
      shared.start_product(sums, turn, true);
      wgmma_wait<1>(sums); // for the one before, so that the tensor cores always have work
      release<Blocks>(shared.empty[(turn - 1) % stages]);
    }
    wgmma_wait<0>(sums);
    release<Blocks>(shared.empty[(turn - 1) % stages]);
    shared.store(maps, sums, top, left);
  });
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>{});
}

template <int Blocks>
__device__ void meet() {
  if constexpr (Blocks == 1) {
    __syncthreads();
  } else {
    ptx::barrier_cluster_arrive();
    ptx::barrier_cluster_wait();
  }
}

template <int Blocks>
__global__ void __launch_bounds__(288, 1)
    specialized([[maybe_unused]] const __grid_constant__ tensor_maps maps,
                [[maybe_unused]] schedule<Blocks> plan) {
  if constexpr (has_wgmma) {
    workspace& shared = workspace::get();
    shared.prepare(8 * Blocks);
    meet<Blocks>();
    if (threadIdx.x < 256) {
      consume(shared, maps, plan);
    } else if (threadIdx.x == 256) {
      produce(shared, maps, plan);
    }
    __syncwarp();
    meet<Blocks>(); // a block must not end while its partner still signals to it
  }
}

// A persistent kernel has one block for each SM, which goes from tile to tile.
template <bool Persistent, int Blocks = 1>
void with_specialized_warps(cuda::stream_ref stream, operand a, operand b, result c) {
  const schedule<Blocks> plan{cuda::ceil_div(c.rows, 128 * Blocks), cuda::ceil_div(c.columns, 256),
                              cuda::ceil_div(a.columns, depth)};
  const int sms = stream.device().attribute(cuda::device_attributes::multiprocessor_count);
  const int tiles = plan.down * plan.across;
  const auto grid = cuda::grid_dims(Persistent ? cuda::std::min(tiles, sms / Blocks) : tiles);
  cuda::launch(stream, with_workspace(grid, cuda::cluster_dims<Blocks>(), cuda::block_dims<288>()),
               specialized<Blocks>, tensor_maps{a, b, c}, plan);
}
