// The two products of attention, for a warp's 16 queries and a tile of 64 keys, on tensor cores.
#pragma once

#include <cuda/cmath>
#include <cuda/launch>
#include <cuda/std/limits>
#include <cuda_bf16.h>

using bf16 = __nv_bfloat16;
inline constexpr int width = 128;           // of a query, a key and a value
inline constexpr float scale = 0.12751743F; // log2(e) / sqrt(width), for powers of 2
inline constexpr float lowest = cuda::std::numeric_limits<float>::lowest();

// Each array is count x length x width, and starts at a multiple of 16 bytes. No side is 0,
// and there are at most 65,535 heads.
struct heads {
  const bf16* queries;
  const bf16* keys;
  const bf16* values;
  bf16* out;
  int count, length;

  // Where a row of this block's head starts.
  [[nodiscard]] __device__ std::size_t row(int number) const {
    return ((std::size_t{blockIdx.y} * length) + number) * width;
  }
  // A block takes 128 queries of one head.
  [[nodiscard]] auto grid() const {
    return cuda::grid_dims(dim3(cuda::ceil_div(length, 128), count));
  }
};

// The tensor cores deal a warp's 16 rows out to its lanes. A lane has two neighbours of every 8
// columns, in two rows that are 8 apart. These give the place of its element i.
__device__ inline int row_of(int i) {
  return static_cast<int>((blockIdx.x * 128) + (threadIdx.x / 32 * 16) + (threadIdx.x % 32 / 4)) +
         (i / 2 % 2 * 8);
}
__device__ inline int column_of(int i) {
  return (i / 4 * 8) + static_cast<int>(threadIdx.x % 4 * 2) + (i % 2);
}

// An operand has the same layout as a result, with each pair in one register.
__device__ inline unsigned pack(float first, float second) {
  return cuda::std::bit_cast<unsigned>(__nv_bfloat162_raw(__floats2bfloat162_rn(first, second)));
}

__device__ inline void store(const heads& all, const float (&out)[width / 2]) {
#pragma unroll
  for (int i = 0; i < width / 2; i += 2) {
    if (row_of(i) < all.length) {
      reinterpret_cast<unsigned&>(all.out[all.row(row_of(i)) + column_of(i)]) =
          pack(out[i], out[i + 1]);
    }
  }
}

struct own_queries {
  unsigned pairs[width / 4];

  __device__ explicit own_queries(const heads& all) {
#pragma unroll
    for (int i = 0; i < width / 2; i += 2) {
      const int row = min(row_of(i), all.length - 1);
      pairs[i / 2] = reinterpret_cast<const unsigned&>(all.queries[all.row(row) + column_of(i)]);
    }
  }
};

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// NOLINTNEXTLINE(readability-non-const-parameter): it does not see what asm writes
__device__ inline void mma(float* sums, const unsigned* a, unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// 64 keys, or their values, in shared memory.
struct alignas(16) tile {
  bf16 rows[64][width + 8]; // the padding puts each of 8 rows in other banks

  // Starts the copy, and fills rows past the end with zeros.
  __device__ void fetch(const heads& all, const bf16* from, int first) {
    const unsigned column = threadIdx.x % 16 * 8;
#pragma unroll
    for (int i = 0; i < 64; i += 16) {
      const int row = i + static_cast<int>(threadIdx.x / 16);
      const bool inside = first + row < all.length;
      asm volatile(
          "cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(&rows[row][column])),
          "l"(inside ? &from[all.row(first + row) + column] : from), "r"(inside ? 16 : 0)
          : "memory");
    }
  }

  __device__ static void arrive() {
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
  }

  // Adds queries times the transpose of these keys.
  __device__ void score(const own_queries& queries, float (&scores)[32]) const {
    each_square([&](int key, int column, unsigned address) {
      unsigned b[4];
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                   : "r"(address)
                   : "memory");
      mma(&scores[key / 2], &queries.pairs[column / 4], b[0], b[2]);
      mma(&scores[(key / 2) + 4], &queries.pairs[column / 4], b[1], b[3]);
    });
  }

  // Adds weights times these values.
  __device__ void mix(const unsigned (&weights)[16], float (&out)[width / 2]) const {
    each_square([&](int key, int column, unsigned address) {
      unsigned b[4];
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                   : "r"(address)
                   : "memory");
      mma(&out[column / 2], &weights[key / 4], b[0], b[1]);
      mma(&out[(column / 2) + 4], &weights[key / 4], b[2], b[3]);
    });
  }

private:
  // For each square of 16 x 16, its corner and the address that this lane gives to ldmatrix.
  __device__ void each_square(const auto& visit) const {
#pragma unroll
    for (int i = 0; i < 32; ++i) {
      const int key = i % 4 * 16;
      const int column = i / 4 * 16;
      visit(key, column,
            shared_address(&rows[key + (threadIdx.x % 16)][column + (threadIdx.x / 16 % 2 * 8)]));
    }
  }
};
