// An exception frees memory at once, whatever the GPU is still doing. These make that safe, and do
// nothing otherwise. Declare them after the memory. This file needs only CCCL.
#pragma once

#include <cuda/stream>

#include <exception>
#include <vector>

namespace sample {

/// Calls Tidy for each of the streams, if an exception ends the scope.
template <auto Tidy>
class on_throw {
public:
  on_throw(std::initializer_list<cuda::stream_ref> streams) : streams_{streams} {}
  on_throw(const on_throw&) = delete;
  ~on_throw() {
    for (std::size_t i = 0; std::uncaught_exceptions() > exceptions_ && i < streams_.size(); ++i) {
      Tidy(streams_[i].get());
    }
  }

private:
  std::vector<cuda::stream_ref> streams_;
  int exceptions_ = std::uncaught_exceptions();
};

inline void discard_capture(cudaStream_t stream) {
  cudaGraph_t unfinished = nullptr;
  if (cudaStreamEndCapture(stream, &unfinished) == cudaSuccess) {
    cudaGraphDestroy(unfinished);
  } else {
    cudaGetLastError(); // no capture was open, or it had a fork that was not joined: no news
  }
}

/// A buffer needs this only if a stream other than its own uses it.
using wait_on_throw = on_throw<cudaStreamSynchronize>;

/// A stream that is left capturing never runs anything again, not even the frees of its buffers.
using end_capture_on_throw = on_throw<discard_capture>;

} // namespace sample
