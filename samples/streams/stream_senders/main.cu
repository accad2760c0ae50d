// A sender describes work and does none. Chain senders with |, connect the chain to a receiver that
// will take its result, and start it: each link becomes a kernel on the scheduler's stream.
// A pass proves that nothing ran before the start, and that data and values went down the chain.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/memory_pool>

#include <cuda/experimental/execution.cuh>

#include <algorithm>

namespace ex = cuda::experimental::execution;
using words = cuda::std::span<unsigned>;

// bulk calls these once for each worker, also with the value that the link before has sent.
struct generate {
  sample::pattern data;
  words out;
  int workers;
  __host__ __device__ void operator()(int worker) const {
    for (std::size_t i = worker; i < out.size(); i += workers) {
      out[i] = data(i);
    }
  }
};

struct subtract {
  words all;
  int workers;
  __host__ __device__ void operator()(int worker, unsigned value) const {
    for (std::size_t i = worker; i < all.size(); i += workers) {
      all[i] -= value;
    }
  }
};

// then calls this once, and sends on what it returns.
struct first_and_last {
  words all;
  __host__ __device__ unsigned operator()() const { return (2 * all.front()) + all.back(); }
};

struct outcome {
  bool complete;
  unsigned value;
  cudaError_t error;
};

// The end of the chain. Exactly one of its members is called, normally on the GPU.
struct receiver {
  using receiver_concept = ex::receiver_t;
  outcome* result;
  __host__ __device__ void set_value(unsigned value) const noexcept {
    *result = {true, value, cudaSuccess};
  }
  __host__ __device__ void set_error(cudaError_t error) const noexcept {
    *result = {true, 0, error};
  }
};

// Unlike ex::sync_wait, this cannot wait for ever on a chain that has lost a kernel.
template <class Sender>
void run_to_end(cuda::stream_ref stream, Sender chain, outcome& result) {
  {
    auto operation = ex::connect(std::move(chain), receiver{&result}); // must outlive the kernels
    sample::check(cudaGetLastError()); // making and destroying it both discard the error of a sync
    const sample::wait_on_throw waiting{stream};
    ex::start(operation); // returns at once
    stream.sync();
  }
  sample::check(cudaGetLastError());
  sample::check(result.error);
}

void stream_senders(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  // All the threads of a bulk may have to be on the GPU at once. One block of 256 to an SM fits.
  const std::size_t sms = device.attribute(cuda::device_attributes::multiprocessor_count);
  const auto workers = static_cast<int>(std::min(n, 256 * sms));
  const sample::pattern data = run.pattern(0);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto buffer =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  auto pinned =
      cuda::make_buffer<outcome>(stream, cuda::pinned_default_memory_pool(), 1, cuda::no_init);
  const sample::guarded target{run, stream, buffer, sample::poison};
  const words all = target.span();

  run.step("1. Describe the work");
  const ex::stream_scheduler gpu{stream};
  auto chain = ex::schedule(gpu)                                          //
               | ex::bulk(ex::par, workers, generate{data, all, workers}) //
               | ex::then(first_and_last{all})                            //
               | ex::bulk(ex::par, workers, subtract{all, workers});
  run.expect_poison("the buffer before the start", target.download());

  run.step("2. Connect it to a receiver, start it, and wait");
  stream.sync(); // the allocation is in stream order
  outcome& result = *pinned.data();
  result = {};
  run_to_end(stream, chain, result);

  run.step("3. Check the value and the data");
  const unsigned value = (2 * data(0)) + data(n - 1);
  run.expect(result.complete, "the receiver was called");
  run.expect_equal("the value that it got", result.value, value);
  target.expect("the buffer", [&](std::size_t i) { return data(i) - value; });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, stream_senders);
}
