// Most CUDA errors refuse one call and change nothing. A fault in a kernel is different: it is
// reported late, by some other call, and then by every call until the process ends.
// A pass proves that each error surfaced where it should, and that work went on afterwards.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>

// The error that `work` throws, if any.
template <class Work>
cudaError_t error_of(const Work& work) {
  try {
    work();
  } catch (const cuda::cuda_error& error) {
    return static_cast<cudaError_t>(error.status());
  }
  return cudaSuccess;
}

// Act on the errors that you have a plan for, and pass the others on. CUDA seldom promises which
// of several a mistake gives.
bool is_among(cudaError_t error, std::initializer_list<cudaError_t> planned) {
  const bool found = std::ranges::count(planned, error) > 0;
  if (!found && error != cudaSuccess) {
    throw cuda::cuda_error{error, cudaGetErrorName(error)};
  }
  return found;
}

// The test.
struct do_nothing {
  __device__ void operator()() const {}
};

struct crash {
  __device__ void operator()() const { __trap(); }
};

__global__ void classic_kernel() {}

bool is_refusal(cudaError_t error) {
  return is_among(error, {cudaErrorInvalidConfiguration, cudaErrorInvalidValue});
}

void survivable(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const unsigned too_many = device.attribute(cuda::device_attributes::max_threads_per_block) + 1;

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. CCCL throws");
  const auto oversized = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims(too_many));
  const cudaError_t thrown = error_of([&] { cuda::launch(stream, oversized, do_nothing{}); });
  run.expect(is_refusal(thrown), "a block of {} threads is refused: {}", too_many,
             cudaGetErrorName(thrown));

  run.step("2. A <<<>>> launch returns nothing, and sets the last error");
  classic_kernel<<<1, too_many, 0, stream.get()>>>();
  const cudaError_t last = cudaPeekAtLastError();
  run.expect(is_refusal(last), "it is refused too: {}", cudaGetErrorName(last));
  run.expect(cudaGetLastError() == last, "peeking left the error in place");
  run.expect(cudaGetLastError() == cudaSuccess, "getting it cleared it");

  run.step("3. Let a kernel fault, in a process that we can afford to lose");
  if (run.flag("--no-faults")) { // a fault is logged as an Xid
    run.note("left out: --no-faults forbids it");
  } else if (device.attribute<cudaDevAttrMpsEnabled>() != 0) {
    run.note("left out: under MPS it would end other users' jobs");
  } else {
    sample::partner{run}.join();
  }

  run.step("5. This process works as before");
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0),
               out.span());
  out.expect("the data", run.pattern(0));
}

void fatal(const sample::context& run, sample::partner& /*parent*/) {
  const cuda::stream stream{cuda::devices[run.device()]};

  run.step("4. In the child: the launch succeeds, and every later call fails");
  const auto one_thread = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<1>());
  const char* reporter = "launch"; // with CUDA_LAUNCH_BLOCKING=1, a launch waits for its kernel
  const cudaError_t fault = error_of([&] {
    cuda::launch(stream, one_thread, crash{});
    reporter = "sync";
    stream.sync();
  });
  run.expect(
      is_among(fault, {cudaErrorLaunchFailure, cudaErrorIllegalInstruction, cudaErrorAssert}),
      "the {} reports the fault: {}", reporter, cudaGetErrorName(fault));

  cudaGetLastError();
  run.expect(is_among(cudaDeviceSynchronize(), {fault}),
             "the error is sticky: clearing it does not help");
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, survivable, fatal);
}
