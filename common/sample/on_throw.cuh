// An exception frees memory at once, whatever the GPU is still doing. These make that safe, and do
// nothing otherwise. Declare them after the memory, so that they act before it is freed. This file
// needs only CCCL.
#pragma once

#include <cuda/stream>

#include <exception>
#include <initializer_list>
#include <vector>

namespace sample {

/// Waits for the streams. A buffer needs this only if a stream other than its own uses it.
class wait_on_throw {
public:
  wait_on_throw(std::initializer_list<cuda::stream_ref> streams) : streams_{streams} {}
  wait_on_throw(const wait_on_throw&) = delete;
  wait_on_throw& operator=(const wait_on_throw&) = delete;
  ~wait_on_throw() {
    if (std::uncaught_exceptions() > exceptions_) {
      for (const cuda::stream_ref stream : streams_) {
        cudaStreamSynchronize(stream.get());
      }
    }
  }

private:
  std::vector<cuda::stream_ref> streams_;
  int exceptions_ = std::uncaught_exceptions();
};

/// Ends a capture that is still open, and discards it. A stream that is left capturing never runs
/// anything again, not even the frees of its buffers.
class end_capture_on_throw {
public:
  explicit end_capture_on_throw(cuda::stream_ref stream) : stream_{stream} {}
  end_capture_on_throw(const end_capture_on_throw&) = delete;
  end_capture_on_throw& operator=(const end_capture_on_throw&) = delete;
  ~end_capture_on_throw() {
    if (std::uncaught_exceptions() > exceptions_ && is_capturing()) {
      cudaGraph_t unfinished = nullptr;
      if (cudaStreamEndCapture(stream_.get(), &unfinished) == cudaSuccess) {
        cudaGraphDestroy(unfinished);
      } else {
        cudaGetLastError(); // such as a fork that was not joined: no news
      }
    }
  }

private:
  [[nodiscard]] bool is_capturing() const {
    auto status = cudaStreamCaptureStatusNone;
    cudaStreamIsCapturing(stream_.get(), &status);
    return status != cudaStreamCaptureStatusNone;
  }

  cuda::stream_ref stream_;
  int exceptions_ = std::uncaught_exceptions();
};

} // namespace sample
