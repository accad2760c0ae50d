// Hopper's instructions: copies of whole tiles (TMA), barriers that count their bytes, and wgmma.
#pragma once

#include "2_shared_tiles.cuh"

#include <cuda.h>
#include <cuda/ptx>

#include <array>

namespace ptx = cuda::ptx;

// Only code for sm_90a has wgmma. Elsewhere these kernels are empty.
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

// The driver chooses which code a GPU gets, so the marker's bound tells the host which it chose.
inline bool can_use_wgmma() {
  cudaFuncAttributes loaded{};
  check(cudaFuncGetAttributes(&loaded, marker));
  return loaded.maxThreadsPerBlock == 64;
}

// For copies of `rows` x 64 elements, which are swizzled just as a slice is.
template <class T>
CUtensorMap describe(matrix<T> whole, unsigned rows) {
  static const auto encode = [] {
    void* found = nullptr; // asking the runtime for it saves linking the driver
    check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, 0));
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found);
  }();
  const std::array sides{cuuint64_t(whole.columns), cuuint64_t(whole.rows)};
  const cuuint64_t pitch = whole.pitch * sizeof(T);
  const std::array box{unsigned{depth}, rows};
  const std::array steps{1U, 1U};
  CUtensorMap map{};
  check(static_cast<cudaError_t>(encode(
      &map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, const_cast<bf16*>(whole.data), sides.data(),
      &pitch, box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
  return map;
}

struct tensor_maps {
  CUtensorMap a, b, c;
  result plain_c;

  tensor_maps(operand from_a, operand from_b, result to_c)
      : a{describe(from_a, 128)}, b{describe(from_b, 128)}, c{describe(to_c, 16)}, plain_c{to_c} {
    if (!can_use_wgmma()) {
      throw std::runtime_error{"this needs a Hopper GPU, and a build for sm_90a"};
    }
  }
};

// A barrier's phases alternate between even and odd. A mistake in the counts would hang the GPU,
// so this gives up after some seconds.
__device__ inline void wait_for(std::uint64_t& barrier, unsigned phase) {
  const long long start = clock64();
  while (!ptx::mbarrier_try_wait_parity(&barrier, phase % 2)) {
    if (clock64() - start > 1LL << 35U) {
      __trap();
    }
  }
}

// Tells wgmma where a tile starts, that it is swizzled, and that 8 rows take 1024 bytes.
__device__ inline std::uint64_t descriptor(const void* first) {
  return (shared_address(first) % 0x40000 / 16) | (1024ULL / 16 << 32U) | (1ULL << 62U);
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)

// Four warps start a 64 x 16 tile times the transpose of a 256 x 16 one. Each gets 16 rows of
// sums, laid out as mma would. Unless `add`, the old sums are ignored.
__device__ inline void wgmma(float (&sums)[128], std::uint64_t a, std::uint64_t b, bool add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.b32 add, %130, 0;\n"
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
      "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
      "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
      "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, "
      "%70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, "
      "%87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, "
      "%104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, "
      "%118, %119, %120, %121, %122, %123, %124, %125, %126, %127}, "
      "%128, %129, add, 1, 1, 0, 0; }"
      : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48), SIXTEEN(64), SIXTEEN(80), SIXTEEN(96),
        SIXTEEN(112)
      : "l"(a), "l"(b), "r"(add ? 1 : 0));
}

#undef SIXTEEN
#undef FOUR

// Waits until at most `Pending` batches are still running.
template <int Pending>
__device__ void wgmma_wait(float (&sums)[128]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
  if constexpr (Pending == 0) {
#pragma unroll
    for (int i = 0; i < 128; ++i) {     // NOLINT(modernize-loop-convert): that puts them in memory
      asm volatile("" : "+f"(sums[i])); // or the compiler could read it before the wait
    }
  }
}
