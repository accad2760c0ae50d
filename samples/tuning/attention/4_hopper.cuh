// The same two products with Hopper's instructions, which matmul_bf16 explains.
#pragma once

#include "1_tiles.cuh"

#include <cuda.h>
#include <cuda/ptx>

#include <array>

namespace ptx = cuda::ptx;

#if defined(__CUDA_ARCH_FEAT_SM90_ALL) || !defined(__CUDA_ARCH__)
inline constexpr bool has_wgmma = true;
#else
inline constexpr bool has_wgmma = false;
#endif

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status)};
  }
}

static __global__ void __launch_bounds__(has_wgmma ? 64 : 32) marker() {}

inline bool can_use_wgmma() {
  cudaFuncAttributes loaded{};
  check(cudaFuncGetAttributes(&loaded, marker));
  return loaded.maxThreadsPerBlock == 64;
}

// The head is a third dimension, so that rows past the end of one are zeros and not the next's.
inline CUtensorMap describe(const heads& all, const bf16* array) {
  void* encode = nullptr;
  check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, 0));
  const std::array sides{cuuint64_t{width}, static_cast<cuuint64_t>(all.length),
                         static_cast<cuuint64_t>(all.count)};
  const std::array pitches{width * sizeof(bf16), width * sizeof(bf16) * all.length};
  const std::array box{64U, 128U, 1U};
  const std::array steps{1U, 1U, 1U};
  CUtensorMap map{};
  check(static_cast<cudaError_t>(reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
      &map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 3, const_cast<bf16*>(array), sides.data(),
      pitches.data(), box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
      CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
  return map;
}

// After some seconds the kernel fails, where a mistake would otherwise hang the GPU. With __trap()
// here, the compiler would not use the registers that setmaxnreg grants.
__device__ inline void wait_for(std::uint64_t& barrier, unsigned phase) {
  const long long start = clock64();
  while (!ptx::mbarrier_try_wait_parity(&barrier, phase % 2)) {
    if (clock64() - start > 1LL << 35U) {
      asm volatile("brkpt; exit;");
    }
  }
}

// 128 rows, in two halves of 64 columns, since that is the most that a swizzle spans.
struct alignas(1024) large_tile {
  bf16 halves[2][128][64];

  __device__ void fetch(const CUtensorMap& from, int first, std::uint64_t& full) {
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full,
                                   sizeof halves);
    for (const int half : {0, 1}) {
      ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, &halves[half], &from,
                                {64 * half, first, static_cast<int>(blockIdx.y)}, &full);
    }
  }

  // Its fields are the start, the distances between halves and between eights of rows, all in
  // units of 16 bytes, and the swizzle.
  [[nodiscard]] __device__ std::uint64_t descriptor(unsigned row, unsigned column) const {
    const std::uint64_t first = (shared_address(this) % 0x40000 / 16) |
                                (sizeof halves[0] / 16 << 16U) | (1024ULL / 16 << 32U) |
                                (1ULL << 62U);
    return first + (column / 64 * 1024UL) + (row * 8UL) + (column % 64 / 8);
  }
};

#define FOUR(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)

#define WGMMA                                                                                      \
  "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "                                         \
  "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "         \
  "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "          \
  "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "          \
  "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "

// Starts 64 x 16 queries times the transpose of 128 x 16 keys. Both are in shared memory.
__device__ inline void wgmma(float (&sums)[64], std::uint64_t a, std::uint64_t b, bool add) {
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %66, 0;\n" WGMMA "%64, %65, add, 1, 1, 0, 0; }"
               : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
               : "l"(a), "l"(b), "r"(add ? 1 : 0));
}

// Starts to add 64 x 16 weights, from registers, times 16 x 128 values.
__device__ inline void wgmma(float (&sums)[64], const unsigned* a, std::uint64_t b) {
  asm volatile(WGMMA "{%64, %65, %66, %67}, %68, 1, 1, 1, 1;"
               : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

#undef WGMMA
#undef SIXTEEN
#undef FOUR

// Keeps the compiler from moving its own uses of these registers past this point.
__device__ inline void pin(float (&sums)[64]) {
#pragma unroll
  for (int i = 0; i < 64; ++i) { // NOLINT(modernize-loop-convert): that puts them in memory
    asm volatile("" : "+f"(sums[i]));
  }
}

__device__ void start_product(float (&sums)[64], const auto& slice) {
  pin(sums);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (unsigned k = 0; k < 128; k += 16) {
    slice(k);
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

__device__ inline void start_scoring(float (&scores)[64], const large_tile& queries,
                                     const large_tile& keys) {
  start_product(scores, [&](unsigned k) {
    wgmma(scores, queries.descriptor(threadIdx.x / 128 * 64, k), keys.descriptor(0, k), k > 0);
  });
}

__device__ inline void start_mixing(float (&out)[64], const unsigned (&weights)[32],
                                    const large_tile& values) {
  start_product(out, [&](unsigned k) { wgmma(out, &weights[k / 4], values.descriptor(k, 0)); });
}

// Waits until at most `Pending` products are running, of which that into `sums` is none.
template <int Pending>
__device__ void finish_product(float (&sums)[64]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
  pin(sums);
}
