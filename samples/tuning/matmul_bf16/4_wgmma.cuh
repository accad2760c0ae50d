// One thread has whole slices copied, and the tensor cores read them from shared memory themselves.
#pragma once

#include "3_hopper.cuh"

inline constexpr unsigned stages = 4;

// For a tile of 128 x 256. The swizzle follows the address, so each part is aligned to its period.
struct alignas(1024) workspace {
  struct stage {
    slice<true> a;
    slice<true> b[2];
  } ring[stages];
  unsigned outgoing[8][2][16][32]; // each warp has two pieces of 16 x 64 on their way out
  std::uint64_t full[stages];
  std::uint64_t empty[stages];

  __device__ static workspace& get() {
    extern __shared__ __align__(1024) unsigned char bytes[];
    return reinterpret_cast<workspace&>(bytes);
  }

  // `turn` counts the slices that this block has had. With two blocks, each fetches half of b.
  template <unsigned Blocks = 1>
  __device__ void fetch(const tensor_maps& maps, unsigned turn, int top, int left, int k) {
    stage& to = ring[turn % stages];
    std::uint64_t* barrier = &full[turn % stages];
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, barrier,
                                   sizeof to);
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, &to.a, &maps.a, {k, top},
                              barrier);
    if constexpr (Blocks == 2) {
      const int half = static_cast<int>(blockIdx.x % 2);
      ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, &to.b[half], &maps.b,
                                {k, left + (128 * half)}, barrier, std::uint16_t{0b11});
    } else {
      for (const int half : {0, 1}) {
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, &to.b[half], &maps.b,
                                  {k, left + (128 * half)}, barrier);
      }
    }
  }

  // Warps 0 to 3 take the upper 64 rows, and warps 4 to 7 the lower.
  __device__ void start_product(float (&sums)[128], unsigned turn, bool add) {
    wait_for(full[turn % stages], turn / stages);
    const stage& from = ring[turn % stages];
    const std::uint64_t a = descriptor(&from.a.pieces[threadIdx.x < 128 ? 0 : 64]);
    const std::uint64_t b = descriptor(&from.b);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (unsigned piece = 0; piece < depth / 8; piece += 2) {
      wgmma(sums, a + piece, b + piece, add || piece > 0);
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }

  // The results leave by TMA too, while the warp goes on. But it clips a row only to a multiple of
  // 16 bytes, and would write zeros up to there.
  __device__ void store(const tensor_maps& maps, const float (&sums)[128], int top, int left) {
    const int warp = static_cast<int>(threadIdx.x / 32);
    if (const result c = maps.plain_c; c.columns % 8 != 0 && left + 256 > c.columns) {
#pragma unroll
      for (int i = 0; i < 128; i += 4) {
        ::store({sums[i], sums[i + 1], sums[i + 2], sums[i + 3]}, c, top + (16 * warp),
                left + (2 * i));
      }
      return;
    }

#pragma unroll
    for (int part = 0; part < 4; ++part) {
      auto& piece = outgoing[warp][part % 2];
      ptx::cp_async_bulk_wait_group_read(ptx::n32_t<1>{});
      __syncwarp();
#pragma unroll
      for (int i = 0; i < 16; ++i) {
        const int row = (i % 2 * 8) + (lane() / 4);
        reinterpret_cast<__nv_bfloat162&>(piece[row][(((i / 2) ^ (row % 8)) * 4) + (lane() % 4)]) =
            __floats2bfloat162_rn(sums[(32 * part) + (2 * i)], sums[(32 * part) + (2 * i) + 1]);
      }
      ptx::fence_proxy_async(ptx::space_shared); // or the copy could miss what the lanes wrote
      __syncwarp();
      if (lane() == 0) {
        ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &maps.c,
                                  {left + (64 * part), top + (16 * warp)}, &piece);
        ptx::cp_async_bulk_commit_group();
      }
    }
  }

  __device__ void prepare(unsigned readers) {
    for (unsigned i = 0; i < stages && threadIdx.x == 0; ++i) {
      ptx::mbarrier_init(&full[i], 1);
      ptx::mbarrier_init(&empty[i], readers);
    }
    ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster);
  }
};

inline auto with_workspace(auto... shape) {
  return cuda::make_config(shape..., cuda::dynamic_shared_memory<workspace>(cuda::non_portable));
}

static __global__ void __launch_bounds__(256, 1)
    in_step([[maybe_unused]] const __grid_constant__ tensor_maps maps, [[maybe_unused]] int steps) {
  if constexpr (has_wgmma) {
    workspace& shared = workspace::get();
    const int top = static_cast<int>(blockIdx.y * 128);
    const int left = static_cast<int>(blockIdx.x * 256);
    float sums[128];
    shared.prepare(1);
    for (int step = 1 - int{stages}; step < steps; ++step) {
      __syncthreads(); // all have done with the stage that is filled next
      if (const int ahead = step + int{stages} - 1; threadIdx.x == 0 && ahead < steps) {
        shared.fetch(maps, ahead, top, left, ahead * depth);
      }
      if (step >= 0) {
        shared.start_product(sums, step, step > 0);
        wgmma_wait<0>(sums);
      }
    }
    shared.store(maps, sums, top, left);
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>{}); // shared memory must outlive the copies
  }
}

inline void with_wgmma(cuda::stream_ref stream, operand a, operand b, result c) {
  cuda::launch(stream, with_workspace(tiles_of(c, 128, 256), cuda::block_dims<256>()), in_step,
               tensor_maps{a, b, c}, cuda::ceil_div(a.columns, depth));
}
