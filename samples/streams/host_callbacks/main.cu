// A stream can run host code between two kernels, with no thread of yours waiting for it. There are
// two kinds: the older stream callback, and the host function, which alone can be part of a graph.
// A pass proves that each ran exactly once, in order: the steps do not commute.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

using words = cuda::std::span<unsigned>;

// This runs on a thread of the driver's. It must not call CUDA, and must not throw.
void triple(words data) {
  for (unsigned& word : data) {
    word *= 3;
  }
}

// A host function takes one pointer, which must stay valid for as long as it may run.
void triple_from_c(void* argument) {
  triple(*static_cast<const words*>(argument));
}

void host_callbacks(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.host = 1});
  const sample::pattern data = run.pattern(0);
  const auto config = sample::distribute<256>(n);

  // Buffers are freed in stream order, so even an exception cannot pull them from under a callback.
  const auto pinned = cuda::pinned_default_memory_pool();
  const cuda::stream stream{device};
  auto buffer = cuda::make_buffer<unsigned>(stream, pinned, n + sample::guard, cuda::no_init);
  auto argument = cuda::make_buffer<words>(stream, pinned, 1, cuda::no_init);
  const sample::guarded result{run, stream, buffer};
  stream.sync();
  const words shared = result.span();
  argument.get_unsynchronized(0) = shared;

  run.step("1. A stream callback between two kernels");
  cuda::launch(stream, config, sample::write_pattern{}, data, shared);
  cuda::host_launch(stream, triple, shared); // it keeps a copy of the arguments
  cuda::launch(stream, config, sample::increment{}, shared);
  stream.sync();
  result.expect_on_host("3x + 1", buffer, [&](std::size_t i) { return (3 * data(i)) + 1; });

  run.step("2. A host function and a kernel, captured and launched twice");
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  sample::check(cudaLaunchHostFunc(stream.get(), triple_from_c, argument.data()));
  cuda::launch(stream, config, sample::increment{}, shared);
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));

  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
  sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
  stream.sync();
  result.expect_on_host("27x + 13", buffer, [&](std::size_t i) { return (27 * data(i)) + 13; });

  run.step("3. Try to capture a stream callback");
  const auto callback = [](cudaStream_t, cudaError_t, void*) {};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  const cudaError_t refusal = cudaStreamAddCallback(stream.get(), callback, nullptr, 0);
  cudaStreamEndCapture(stream.get(), graph.put()); // a spoilt capture must still be ended
  cudaGetLastError();
  run.expect(refusal == cudaErrorStreamCaptureUnsupported, "it is refused ({})",
             cudaGetErrorName(refusal));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, host_callbacks);
}
