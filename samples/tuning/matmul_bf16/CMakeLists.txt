cmake_minimum_required(VERSION 3.25)
project(matmul_bf16 LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(matmul_bf16 TOPIC tuning ORDER 1325 ARCHITECTURE 80 SPECIFIC_TO 90
  REQUIRES memory_pools
  METRICS best mma pairs persistent ring shared_tiles specialized swizzled wgmma
  SUMMARY "Multiply on tensor cores: mma, swizzling, TMA, wgmma and specialized warps")

add_mistake(reads_padding SUMMARY "Copy a row's last piece whole, with the padding after it"
  FILE 2_shared_tiles.cuh
  REPLACE "2 * min(from.columns - column, 8)" WITH "16"
  GIVES mismatch SAYS "2\\. Slices")

add_mistake(truncated SUMMARY "Cut the sums to BF16, and do not round them"
  FILE 1_mma.cuh
  REPLACE "__floats2bfloat162_rn(sums[i], sums[i + 1])"
  WITH "{__float2bfloat16_rz(sums[i]), __float2bfloat16_rz(sums[i + 1])}"
  GIVES mismatch SAYS "1\\. mma")
