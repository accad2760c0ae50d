// The same data would come from two ordinary launches, and overlap is never promised. But a capture
// shows what the driver made of the launch's attribute.
#pragma once

#include <sample/sample.cuh>

namespace proof {

template <class Queue>
void expect_programmatic_edge(const sample::context& run, cuda::stream_ref stream,
                              const Queue& launch_both) {
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  launch_both();
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));
  cudaGraphNode_t from = nullptr;
  cudaGraphNode_t to = nullptr;
  cudaGraphEdgeData edge{};
  std::size_t edges = 1;
  sample::check(cudaGraphGetEdges(graph.get(), &from, &to, &edge, &edges));
  run.expect(edges == 1 && edge.type == cudaGraphDependencyTypeProgrammatic &&
                 edge.from_port == cudaGraphKernelNodePortProgrammatic,
             "the second hangs on the first's trigger, and not on its end");
}

} // namespace proof
