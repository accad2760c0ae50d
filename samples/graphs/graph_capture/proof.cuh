// Questions about a capture and its graph.
#pragma once

#include <sample/sample.cuh>

#include <algorithm>
#include <vector>

namespace proof {

inline cudaStreamCaptureStatus status_of(cuda::stream_ref stream) {
  cudaStreamCaptureStatus status{};
  sample::check(cudaStreamGetCaptureInfo(stream.get(), &status));
  return status;
}

/// How many nodes the next captured work will wait for.
inline std::size_t ends_of(cuda::stream_ref stream) {
  cudaStreamCaptureStatus status{};
  std::size_t count = 0;
  sample::check(
      cudaStreamGetCaptureInfo(stream.get(), &status, nullptr, nullptr, nullptr, nullptr, &count));
  return count;
}

inline void expect_edges(const sample::context& run, cudaGraph_t graph, std::size_t wanted) {
  std::size_t count = 0;
  sample::check(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  run.expect_equal("the number of edges", count, wanted);

  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
  std::vector<cudaGraphEdgeData> edges(count);
  sample::check(cudaGraphGetEdges(graph, from.data(), to.data(), edges.data(), &count));
  const auto is_whole = [](const cudaGraphEdgeData& edge) {
    return edge.type == cudaGraphDependencyTypeDefault;
  };
  run.expect(std::ranges::all_of(edges, is_whole), "each waits for a whole node");
}

} // namespace proof
