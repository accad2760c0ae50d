// A count on the GPU of the work that CUDA accepted, which shows if any was lost or done twice.
#pragma once

#include <bench/handles.cuh>

namespace bench {
namespace { // NOLINT(misc-anonymous-namespace-in-header): a kernel cannot be inline

__global__ void add_one(unsigned* count) {
  atomicAdd(count, 1);
}

} // namespace

class tally {
public:
  tally() { check(cudaMemsetAsync(count(), 0, sizeof(unsigned), stream())); }
  tally(const tally&) = delete;

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] unsigned* count() const { return static_cast<unsigned*>(count_.get()); }

  /// Those of add_one, for any way to launch it.
  [[nodiscard]] void** arguments() const { return &arguments_; }

  /// Queues a kernel that adds one in each thread, and leaves it to the caller to raise `expected`.
  [[nodiscard]] cudaError_t try_tick(cudaStream_t in, unsigned threads = 1,
                                     std::size_t shared_bytes = 0) const {
    return cudaLaunchKernel(add_one, 1, threads, arguments(), shared_bytes, in);
  }

  void tick(cudaStream_t in) {
    check(try_tick(in));
    ++expected;
  }

  /// Waits for the stream.
  [[nodiscard]] unsigned read(const void* word) const {
    unsigned value = 0;
    check(cudaStreamSynchronize(stream())); // a copy between host buffers need not wait its turn
    check(cudaMemcpyAsync(&value, word, sizeof value, cudaMemcpyDefault, stream()));
    check(cudaStreamSynchronize(stream()));
    return value;
  }

  void prove() const {
    const unsigned ran = read(count());
    insist(ran == expected, "each of the {} kernels that CUDA accepted ran once ({} did)", expected,
           ran);
  }

  /// Passes a new count through `memory`, so that what it held before cannot be right.
  void prove_through(void* memory) {
    tick(stream());
    check(cudaMemcpyAsync(memory, count(), sizeof(unsigned), cudaMemcpyDefault, stream()));
    const unsigned held = read(memory);
    insist(held == expected, "the memory holds {}, which was copied there (it holds {})", expected,
           held);
  }

  unsigned expected = 0;

private:
  stream_owner stream_ = make_stream();
  device_memory count_ = allocate(sizeof(unsigned));
  unsigned* argument_ = count();
  mutable void* arguments_ = static_cast<void*>(&argument_); // CUDA only reads it
};

} // namespace bench
