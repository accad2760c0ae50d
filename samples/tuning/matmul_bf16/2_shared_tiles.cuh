// A block copies slices of both matrices to shared memory, and each warp keeps 64 x 64 sums.
#pragma once

#include "1_mma.cuh"

inline constexpr int depth = 64; // of a slice: a row of it spans the banks once

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// 128 rows, each of eight pieces of 16 bytes.
template <bool Swizzled>
struct slice {
  uint4 pieces[128][depth / 8];

  [[nodiscard]] __device__ unsigned address(int row, int piece) const {
    return shared_address(&pieces[row][Swizzled ? piece ^ (row % 8) : piece]);
  }

  // cp.async returns at once. It reads only `bytes`, and fills the rest of the piece with zeros.
  __device__ void fetch(operand from, int top, int left) {
    const int piece = static_cast<int>(threadIdx.x % 8);
    const int column = left + (piece * 8);
#pragma unroll
    for (int i = 0; i < 128; i += 16) {
      const int row = i + static_cast<int>(threadIdx.x / 8);
      const bool inside = top + row < from.rows && column < from.columns;
      const int bytes = inside ? 2 * min(from.columns - column, 8) : 0;
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address(row, piece)),
                   "l"(inside ? from.at(top + row, column) : from.data), "r"(bytes)
                   : "memory");
    }
  }

  // Each lane names one row of four 8 x 8 squares, and gets its own pair of each.
  __device__ void read(unsigned (&to)[4], int top, int left) const {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address(top + (lane() % 16), (left / 8) + (lane() / 16)))
                 : "memory");
  }
};

template <class Slice>
__device__ void multiply(float (&sums)[4][8][4], const Slice& a, const Slice& b, int top,
                         int left) {
#pragma unroll
  for (int k = 0; k < depth; k += 16) {
    unsigned from_a[4][4];
    unsigned from_b[4][4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      a.read(from_a[i], top + (16 * i), k);
      b.read(from_b[i], left + (16 * i), k);
    }
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      const int y = i / 8;
      const int x = i % 8;
      mma(sums[y][x], from_a[y], from_b[x / 2][x % 2], from_b[x / 2][2 + (x % 2)]);
    }
  }
}

template <bool Swizzled, int Stages>
__global__ void __launch_bounds__(128, 2) from_shared(operand a, operand b, result c) {
  extern __shared__ uint4 space[];
  auto* ring = reinterpret_cast<slice<Swizzled>(*)[2]>(&space[0]);
  const int top = static_cast<int>(blockIdx.y * 128);
  const int left = static_cast<int>(blockIdx.x * 128);
  const int warp_top = static_cast<int>(threadIdx.x / 64 * 64);
  const int warp_left = static_cast<int>(threadIdx.x / 32 % 2 * 64);
  const int steps = cuda::ceil_div(a.columns, depth);
  float sums[4][8][4]{};

  for (int step = 1 - Stages; step < steps; ++step) {
    if (const int ahead = step + Stages - 1; ahead < steps) {
      ring[ahead % Stages][0].fetch(a, top, ahead * depth);
      ring[ahead % Stages][1].fetch(b, left, ahead * depth);
    }
    asm volatile("cp.async.commit_group;" ::: "memory"); // even an empty one, to keep the count
    if (step >= 0) {
      asm volatile("cp.async.wait_group %0;" ::"n"(Stages - 1) : "memory");
      __syncthreads();
      multiply(sums, ring[step % Stages][0], ring[step % Stages][1], warp_top, warp_left);
      __syncthreads();
    }
  }
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    store(sums[i / 8][i % 8], c, top + warp_top + (i / 8 * 16), left + warp_left + (i % 8 * 8));
  }
}

template <bool Swizzled, int Stages>
void with_shared_tiles(cuda::stream_ref stream, operand a, operand b, result c) {
  const auto ring = cuda::dynamic_shared_memory<slice<Swizzled>[]>(2 * Stages, cuda::non_portable);
  cuda::launch(stream, cuda::make_config(tiles_of(c, 128, 128), cuda::block_dims<128>(), ring),
               from_shared<Swizzled, Stages>, a, b, c);
}
