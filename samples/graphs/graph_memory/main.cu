// A stream-ordered allocation that is captured becomes a node. The graph then owns the memory: its
// address is fixed, and the driver backs it at launch and keeps it until it is trimmed.
// A pass proves the result of every launch, that relaunching took no more memory, and the trim.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

constexpr unsigned launches = 4;

std::uint64_t reserved_for_graphs(cuda::device_ref device) {
  std::uint64_t bytes = 0;
  sample::check(
      cudaDeviceGetGraphMemAttribute(device.get(), cudaGraphMemAttrReservedMemCurrent, &bytes));
  return bytes;
}

void graph_memory(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const sample::pattern data = run.pattern(0);
  const auto config = sample::distribute<256>(n);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> result{run, stream, pool.as_ref(), n};
  const cuda::std::span state = result.span();
  cuda::launch(stream, config, sample::write_pattern{}, data, state);

  run.step("1. Capture work that uses a temporary buffer");
  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  {
    auto temporary = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
    cuda::launch(stream, config, sample::triple{}, state, temporary);
    cuda::launch(stream, config, sample::triple{}, temporary, state);
  } // its free is captured too
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));
  std::size_t nodes = 0;
  sample::check(cudaGraphGetNodes(graph.get(), nullptr, &nodes));
  run.expect_equal("the number of nodes", nodes, 4U);

  run.step("2. Launch it, which reserves the memory");
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
  stream.sync();
  const std::uint64_t reserved = reserved_for_graphs(device);
  run.expect(reserved >= state.size_bytes(), "graphs hold {} bytes", reserved);

  run.step("3. Launch it again and again");
  unsigned factor = 9;
  for (unsigned launch = 1; launch < launches; ++launch) {
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    factor *= 9;
  }
  result.expect("the result of all launches", [&](std::size_t i) { return factor * data(i); });
  run.expect_equal("what graphs hold", reserved_for_graphs(device), reserved);

  run.step("4. Destroy it, and give the memory back");
  runnable.reset();
  graph.reset();
  sample::check(cudaDeviceGraphMemTrim(device.get()));
  run.expect_equal("what graphs hold", reserved_for_graphs(device), 0U);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_memory);
}
