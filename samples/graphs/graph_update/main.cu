// Instantiating a graph is slow. An instance can instead skip nodes, or take on all the parameters
// of another graph of the same shape.
// A pass proves the result after each change, and that a graph released what it owned on time.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

struct recording {
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  cudaGraphNode_t last = nullptr; // the graph owns it
};

recording write_and_triple(const sample::context& run, cuda::stream_ref stream,
                           sample::pattern data, cuda::std::span<unsigned> out) {
  recording made;
  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  const auto config = sample::distribute<256>(out.size());
  cuda::launch(stream, config, sample::write_pattern{}, data, out);
  cuda::launch(stream, config, sample::triple{}, out);
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* ends = nullptr;
  std::size_t count = 0;
  sample::check(
      cudaStreamGetCaptureInfo(stream.get(), &status, nullptr, nullptr, &ends, nullptr, &count));
  run.expect_equal("the number of nodes that the capture ends in", count, 1U);
  made.last = ends[0];
  sample::check(cudaStreamEndCapture(stream.get(), made.graph.put()));
  return made;
}

void graph_update(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern a = run.pattern(0);
  const sample::pattern b = run.pattern(1);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  const auto launch_and_check = [&](const char* what, const auto& expected) {
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    out.expect(what, expected);
  };

  run.step("1. Record a graph, and instantiate it");
  recording first = write_and_triple(run, stream, a, out.span());

  sample::check(cudaGraphInstantiate(runnable.put(), first.graph.get()));
  launch_and_check("3 a", [&](std::size_t i) { return 3 * a(i); });

  run.step("2. Disable its last node");
  sample::check(cudaGraphNodeSetEnabled(runnable.get(), first.last, 0));
  launch_and_check("a", a);
  sample::check(cudaGraphNodeSetEnabled(runnable.get(), first.last, 1));

  run.step("3. Record again with other data, and update the whole instance");
  const recording second = write_and_triple(run, stream, b, out.span());
  cudaGraphExecUpdateResultInfo why{}; // if it fails, this names the node

  sample::check(cudaGraphExecUpdate(runnable.get(), second.graph.get(), &why));
  launch_and_check("3 b", [&](std::size_t i) { return 3 * b(i); });

  run.step("4. Clone that graph, and append another as its child");
  proof::launch_extended(stream, second.graph.get(), second.last, out.span());
  out.expect("3 b + 1", [&](std::size_t i) { return (3 * b(i)) + 1; });

  run.step("5. Give the first graph an object to own");
  proof::expect_ownership(run, stream, std::move(first.graph), second.graph.get());
  out.expect("3 b", [&](std::size_t i) { return 3 * b(i); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_update);
}
