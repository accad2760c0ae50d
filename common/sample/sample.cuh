// The header that every sample includes.
#pragma once

#include <cuda/version>

static_assert(CCCL_VERSION >= 3002000,
              "The samples need CCCL 3.2 or newer, but an older copy, probably the CUDA Toolkit's "
              "own, comes first on the include path.");

#include <sample/check.cuh>
#include <sample/context.hpp>
#include <sample/current_device.cuh>
#include <sample/distribute.cuh>
#include <sample/finally.hpp>
#include <sample/guarded.cuh>
#include <sample/kernels.cuh>
#include <sample/on_throw.cuh>
#include <sample/owner.hpp>
#include <sample/read_back.cuh>
#include <sample/runner.hpp>
#include <sample/timing.hpp>

#include <array>
#include <vector>

namespace sample {
namespace { // NOLINT(misc-anonymous-namespace-in-header): each program needs its own probe

// It is built with the sample's own flags, so it has code for a GPU exactly when the sample does.
__global__ void probe() {}

/// A sample's main function. A two-process sample also names what its child runs.
[[maybe_unused]] int main(int argc, char** argv, lesson parent, child_lesson child = nullptr,
                          const std::vector<flag>& flags = {}) {
  const auto start = [](int ordinal) {
    constexpr std::array architectures{__CUDA_ARCH_LIST__};
    return start_gpu(ordinal, reinterpret_cast<const void*>(&probe), architectures);
  };
  return run_program(argc, argv, {this_sample, start, parent, child, flags, cuda_error_in});
}

} // namespace
} // namespace sample
