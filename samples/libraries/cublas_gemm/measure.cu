// What add_sample() builds: the lesson, with its library opened at run time and not linked.
#include <bench/shared_library.hpp>
#include <sample/sample.cuh>

#include <cublasLt.h>

[[maybe_unused]] const auto named = bench::late_library.file =
    "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
#define cublasLtCreate SAMPLE_LATE(cublasLtCreate)
#define cublasLtDestroy SAMPLE_LATE(cublasLtDestroy)
#define cublasLtGetStatusName SAMPLE_LATE(cublasLtGetStatusName)
#define cublasLtGetVersion SAMPLE_LATE(cublasLtGetVersion)
#define cublasLtMatmul SAMPLE_LATE(cublasLtMatmul)
#define cublasLtMatmulAlgoGetHeuristic SAMPLE_LATE(cublasLtMatmulAlgoGetHeuristic)
#define cublasLtMatmulDescCreate SAMPLE_LATE(cublasLtMatmulDescCreate)
#define cublasLtMatmulDescDestroy SAMPLE_LATE(cublasLtMatmulDescDestroy)
#define cublasLtMatmulDescSetAttribute SAMPLE_LATE(cublasLtMatmulDescSetAttribute)
#define cublasLtMatmulPreferenceCreate SAMPLE_LATE(cublasLtMatmulPreferenceCreate)
#define cublasLtMatmulPreferenceDestroy SAMPLE_LATE(cublasLtMatmulPreferenceDestroy)
#define cublasLtMatmulPreferenceSetAttribute SAMPLE_LATE(cublasLtMatmulPreferenceSetAttribute)
#define cublasLtMatrixLayoutCreate SAMPLE_LATE(cublasLtMatrixLayoutCreate)
#define cublasLtMatrixLayoutDestroy SAMPLE_LATE(cublasLtMatrixLayoutDestroy)

#include "main.cu"
