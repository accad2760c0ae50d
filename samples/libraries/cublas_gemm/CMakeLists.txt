cmake_minimum_required(VERSION 3.25)
project(cublas_gemm LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(cublas_gemm TOPIC libraries ORDER 1400
  REQUIRES memory_pools
  HEADER cublasLt.h NEEDS "cuBLASLt"
  SUMMARY "Call cuBLASLt on your own buffers, stream and pool: row-major matrices, with a fused bias")
# So that it finds the toolkit's copy where the loader would not look.
set_target_properties(cublas_gemm PROPERTIES BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")

add_mistake(no_epilogue SUMMARY "Give the bias, but do not ask for it to be added"
  REPLACE "CUBLASLT_EPILOGUE_BIAS" WITH "CUBLASLT_EPILOGUE_DEFAULT"
  GIVES error SAYS "INVALID_VALUE")
