// The two loads for tensor cores. Up to Hopper, each has the fastest unit of the architecture. On
// Blackwell they use the same instructions as on Ampere and Hopper, and not tcgen05.
#pragma once

#include "dmma_unit.cuh"
#include "exact_product.cuh"
#include "wgmma_unit.cuh"
#include "wmma_unit.cuh"

#include <cuda_bf16.h>

namespace units {

using bf16_product = exact_product<__nv_bfloat16, 8, float, 128, 128, 64>;
using fp64_product = exact_product<double, 53, double, 128, 64, 16>;

// Turing has neither. The host does not launch this, and its check would fail if it did.
struct no_unit {
  __device__ explicit no_unit(const auto& /*given*/) {}
  [[nodiscard]] __device__ static cuda::std::array<unsigned, 1> pass(unsigned /*number*/) {
    return {};
  }
  unsigned expected = 1;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
using best_for_bf16 = wgmma_unit<bf16_product>;
#elif __CUDA_ARCH__ >= 800
using best_for_bf16 = wmma_unit<bf16_product, 16, 16>;
#else
using best_for_bf16 = no_unit;
#endif

#if __CUDA_ARCH__ >= 900
using best_for_fp64 = dmma_unit<fp64_product>;
#elif __CUDA_ARCH__ >= 800
using best_for_fp64 = wmma_unit<fp64_product, 8, 4>;
#else
using best_for_fp64 = no_unit;
#endif

// These are classes, so that a kernel has one name on the host and on every architecture.
struct bf16 : arithmetic<bf16_product>, best_for_bf16 {
  static constexpr const char* name = "bf16";
  __device__ explicit bf16(argument given) : best_for_bf16{*given} {}
};

struct fp64 : arithmetic<fp64_product>, best_for_fp64 {
  static constexpr const char* name = "fp64";
  __device__ explicit fp64(argument given) : best_for_fp64{*given} {}
};

} // namespace units
