// Most CUDA errors refuse one call and change nothing. A fault in a kernel is different: it is
// reported late, by some other call, and then by every call until the process ends.
// A pass proves that each error surfaced where it should, and that work went on afterwards.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

namespace {

struct do_nothing {
  __device__ void operator()() const {}
};

struct crash {
  __device__ void operator()() const { __trap(); }
};

__global__ void classic_kernel() {}

// Catch the one error that you have a plan for, and let the others pass.
template <class Work>
bool fails_with(cudaError_t expected, const Work& work) {
  try {
    work();
  } catch (const cuda::cuda_error& error) {
    if (error.status() != expected) {
      throw;
    }
    return true;
  }
  return false;
}

void survivable(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const unsigned too_many = device.attribute(cuda::device_attributes::max_threads_per_block) + 1;

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. CCCL throws");
  const auto oversized = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims(too_many));
  run.expect(
      fails_with(cudaErrorInvalidValue, [&] { cuda::launch(stream, oversized, do_nothing{}); }),
      "a block of {} threads is refused", too_many);

  run.step("2. A <<<>>> launch returns nothing, and sets the last error");
  classic_kernel<<<1, too_many, 0, stream.get()>>>();
  const cudaError_t last = cudaPeekAtLastError();
  run.expect(fails_with(cudaErrorInvalidValue, [&] { sample::check(last); }), "it is refused too");
  run.expect(cudaGetLastError() == last, "peeking left the error in place");
  run.expect(cudaGetLastError() == cudaSuccess, "getting it cleared it");

  run.step("3. Let a kernel fault, in a process that we can afford to lose");
  sample::partner doomed{run};
  doomed.join();

  run.step("5. This process works as before");
  auto memory =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  const sample::guarded out{run, stream, memory};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0),
               out.span());
  out.expect("the data", run.pattern(0));
}

void fatal(const sample::context& run, sample::partner& /*parent*/) {
  const cuda::stream stream{cuda::devices[run.device()]};

  run.step("4. In the child: the launch succeeds, and every later call fails");
  cuda::launch(stream, cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<1>()), crash{});
  run.expect(fails_with(cudaErrorLaunchFailure, [&] { stream.sync(); }),
             "the sync reports the fault");

  cudaGetLastError();
  run.expect(fails_with(cudaErrorLaunchFailure, [] { sample::check(cudaDeviceSynchronize()); }),
             "the error is sticky: clearing it does not help");
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, survivable, fatal);
}
