// The header that every sample includes.
#pragma once

#include <cuda/version>

static_assert(CCCL_VERSION >= 3002000,
              "The samples need CCCL 3.2 or newer, but an older copy, probably the CUDA Toolkit's "
              "own, comes first on the include path.");

#include <sample/context.hpp>
#include <sample/runner.hpp>
#include <sample/timing.hpp>

#include <cuda/algorithm>
#include <cuda/hierarchy>
#include <cuda/std/source_location>
#include <cuda/std/span>
#include <cuda/stream>

#include <array>
#include <type_traits>
#include <utility>
#include <vector>

namespace sample {

/// Throws what CCCL throws, naming the caller's file and line, if a runtime call failed.
inline void check(cudaError_t status,
                  cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

/// A kernel that writes a pattern, with one thread for each element.
struct write_pattern {
  __device__ void operator()(pattern data, cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = data(i);
    }
  }
};

/// Waits for the stream and returns a host copy to compare. The copy starts as zeros, which are
/// neither data nor poison, so a lost download shows.
template <class Range>
auto read_back(cuda::stream_ref stream, const Range& source) {
  using elements = std::vector<std::remove_cvref_t<decltype(*source.data())>>;
  // Leaked on purpose if a call throws: the copy may still be running, and would corrupt the heap.
  auto* host = new elements(source.size());
  cuda::copy_bytes(stream, source, *host, {.src_access_order = cuda::source_access_order::stream});
  stream.sync();
  elements finished = std::move(*host);
  delete host;
  return finished;
}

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
  return run_program(argc, argv, {this_sample, start, parent, child, flags});
}

} // namespace
} // namespace sample
