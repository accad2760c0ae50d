// What add_sample() builds: the lesson, with its library opened at run time and not linked.
#include <bench/shared_library.hpp>
#include <sample/sample.cuh>

#include <cufft.h>

[[maybe_unused]] const auto named = bench::late_library.file =
    "libcufft.so." + std::to_string(CUFFT_VER_MAJOR);
#define cufftCreate SAMPLE_LATE(cufftCreate)
#define cufftDestroy SAMPLE_LATE(cufftDestroy)
#define cufftExecC2R SAMPLE_LATE(cufftExecC2R)
#define cufftExecR2C SAMPLE_LATE(cufftExecR2C)
#define cufftGetVersion SAMPLE_LATE(cufftGetVersion)
#define cufftMakePlan1d SAMPLE_LATE(cufftMakePlan1d)
#define cufftSetAutoAllocation SAMPLE_LATE(cufftSetAutoAllocation)
#define cufftSetStream SAMPLE_LATE(cufftSetStream)
#define cufftSetWorkArea SAMPLE_LATE(cufftSetWorkArea)

#include "main.cu"
