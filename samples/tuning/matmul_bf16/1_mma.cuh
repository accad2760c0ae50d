// A warp multiplies small tiles on the tensor cores, and fetches them straight from global memory.
#pragma once

#include <cuda/cmath>
#include <cuda/launch>
#include <cuda_bf16.h>

using bf16 = __nv_bfloat16;

// Each row starts at a multiple of 16 bytes, `pitch` elements after the one before. No side is 0,
// or above a million.
template <class T>
struct matrix {
  T* data;
  int rows, columns;
  std::size_t pitch;

  [[nodiscard]] __device__ T* at(int row, int column) const {
    return data + (row * pitch) + column;
  }
};

// Every rung sets c to a times the transpose of b, so both are read along their rows.
using operand = matrix<const bf16>;
using result = matrix<bf16>;

__device__ inline int lane() {
  return static_cast<int>(threadIdx.x % 32);
}

// Adds a 16 x 16 tile times the transpose of an 8 x 16 one. A register holds two neighbours.
__device__ inline void mma(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// This lane's two elements of the 8 x 8 square whose corner is given.
__device__ inline unsigned own_pair(operand from, int top, int left) {
  const int row = top + (lane() / 4);
  const int column = left + (lane() % 4 * 2);
  if (row >= from.rows || column >= from.columns) {
    return 0;
  }
  const unsigned both = *reinterpret_cast<const unsigned*>(from.at(row, column));
  return column + 1 < from.columns ? both : both & 0xFFFFU;
}

__device__ inline void store(const float (&sums)[4], result c, int top, int left) {
  const int column = left + (lane() % 4 * 2);
#pragma unroll
  for (int i = 0; i < 4; i += 2) {
    const int row = top + (4 * i) + (lane() / 4);
    const __nv_bfloat162 both = __floats2bfloat162_rn(sums[i], sums[i + 1]);
    if (row < c.rows && column + 1 < c.columns) {
      *reinterpret_cast<__nv_bfloat162*>(c.at(row, column)) = both;
    } else if (row < c.rows && column < c.columns) {
      *c.at(row, column) = both.x;
    }
  }
}

static __global__ void from_global(operand a, operand b, result c) {
  const int top = static_cast<int>(blockIdx.y * 16);
  const int left = static_cast<int>((blockIdx.x * 64) + (threadIdx.x / 32 * 8));
  float sums[4]{};
  for (int k = 0; k < a.columns; k += 16) {
    const unsigned from_a[]{own_pair(a, top, k), own_pair(a, top + 8, k), own_pair(a, top, k + 8),
                            own_pair(a, top + 8, k + 8)};
    mma(sums, from_a, own_pair(b, left, k), own_pair(b, left, k + 8));
  }
  store(sums, c, top, left);
}

inline auto tiles_of(result c, int rows, int columns) {
  return cuda::grid_dims(dim3(cuda::ceil_div(c.columns, columns), cuda::ceil_div(c.rows, rows)));
}

inline void with_mma(cuda::stream_ref stream, operand a, operand b, result c) {
  cuda::launch(stream, cuda::make_config(tiles_of(c, 16, 64), cuda::block_dims<256>()), from_global,
               a, b, c);
}
