cmake_minimum_required(VERSION 3.25)
project(tensor_cores LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(tensor_cores TOPIC kernels ORDER 1245 ARCHITECTURE 80
  REQUIRES memory_pools
  INSTRUCTIONS 80 wmma.mma.sync.*m16n16k16.f32.f32 wmma.mma.sync.*bf16 wmma.mma.sync.*tf32
                  wmma.mma.sync.*s8 wmma.mma.sync.*f64
  SUMMARY "Multiply matrices on the tensor cores, in FP16, BF16, TF32, INT8 and FP64")

add_mistake(forgotten_sum SUMMARY "Clear the accumulator inside the loop"
  REPLACE "wmma::mma_sync(" WITH "wmma::fill_fragment(total, 0);\nwmma::mma_sync("
  GIVES mismatch SAYS "the product")

add_mistake(unrounded SUMMARY "Multiply floats as TF32 without rounding them first"
  REPLACE "wmma::__float_to_tf32(element)" WITH "element"
  GIVES mismatch SAYS "3. TF32")
