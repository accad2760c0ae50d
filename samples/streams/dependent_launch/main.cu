// A kernel normally starts when the one before it in the stream has ended. With a dependent launch
// it may start sooner, do what needs no input, and wait only where it reads the other's results.
// A pass proves that it saw all of those results, and that the driver took the launch as dependent.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/memory_pool>

using words = cuda::std::span<unsigned>;

__global__ void produce(sample::pattern data, words out) {
  cudaTriggerProgrammaticLaunchCompletion(); // once every block has said this, the next may start
  __nanosleep(200'000);                      // stands for real work
  if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
    out[i] = data(i);
  }
}

__global__ void consume(sample::pattern weights, words in, words out) {
  const auto i = cuda::gpu_thread.rank(cuda::grid);
  const unsigned weight = weights(i); // needs nothing of the first kernel
  cudaGridDependencySynchronize();    // now that one has ended, and its writes can be seen
  if (i < out.size()) {
    out[i] = weight + in[in.size() - 1 - i];
  }
}

// cuda::launch has no option for this.
template <class... Args>
void launch_dependent(cuda::stream_ref stream, std::size_t n, void (*kernel)(Args...),
                      Args... arguments) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const dim3 blocks{static_cast<unsigned>(cuda::ceil_div(n, 256))};
  const cudaLaunchConfig_t config{blocks, dim3{256}, 0, stream.get(), &early, 1};
  sample::check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

void dependent_launch(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto between = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  const sample::output<unsigned> sums{run, stream, pool.as_ref(), n};
  const sample::pattern weights = run.pattern(0);
  const auto launch_both = [&](sample::pattern data) {
    cuda::launch(stream, sample::distribute<256>(n), produce, data, between);
    launch_dependent(stream, n, consume, weights, words{between}, sums.span());
  };

  run.step("1. Launch the pair; the first time, loading the second may keep them apart");
  for (unsigned time = 1; time <= 3; ++time) {
    const sample::pattern data = run.pattern(time);
    launch_both(data);
    sums.expect("the sums", [&](std::size_t i) { return weights(i) + data(n - 1 - i); });
  }

  run.step("2. Capture the pair, and look at the edge between them");
  proof::expect_programmatic_edge(run, stream, [&] { launch_both(weights); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, dependent_launch);
}
