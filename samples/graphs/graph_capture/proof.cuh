// Shows that a capture, and then its graph, have the shape that the lesson meant.
#pragma once

#include <sample/sample.cuh>

#include <algorithm>
#include <vector>

namespace proof {

inline void expect_capturing(const sample::context& run, cuda::stream_ref side, bool wanted) {
  cudaStreamCaptureStatus status{};
  sample::check(cudaStreamGetCaptureInfo(side.get(), &status));
  run.expect(status == (wanted ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone),
             "the second stream is {}capturing", wanted ? "" : "no longer ");
}

/// The next captured work must wait for that many nodes.
inline void expect_branches(const sample::context& run, cuda::stream_ref stream,
                            std::size_t wanted) {
  cudaStreamCaptureStatus status{};
  std::size_t count = 0;
  sample::check(
      cudaStreamGetCaptureInfo(stream.get(), &status, nullptr, nullptr, nullptr, nullptr, &count));
  run.expect_equal("the number of branches that are joined", count, wanted);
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
