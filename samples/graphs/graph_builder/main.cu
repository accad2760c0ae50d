// CUDA Experimental builds a graph from paths, which take launches as streams do. Kernels are typed
// functors, there is no capture to begin or end, and nothing is destroyed by hand.
// A pass proves that the graph has its four nodes, and that the join saw both branches.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <cuda/experimental/graph.cuh>
#include <cuda/experimental/launch.cuh>

namespace cudax = cuda::experimental;
using words = cuda::std::span<unsigned>;

// Scales the even or the odd elements, so that two launches can run side by side.
struct scale_half {
  __device__ void operator()(words data, unsigned parity, unsigned factor) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size() && i % 2 == parity) {
      data[i] *= factor;
    }
  }
};

void graph_builder(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern data = run.pattern(0);
  const auto config = sample::distribute<256>(n);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> result{run, stream, pool.as_ref(), n};
  const words state = result.span();

  run.step("1. Start a path, and fork a second from its first node");
  cudax::graph_builder builder{device};
  auto trunk = cudax::start_path(builder);
  const auto root = cudax::launch(trunk, config, sample::write_pattern{}, data, state);
  auto branch = cudax::start_path(builder, root);
  cudax::launch(trunk, config, scale_half{}, state, 0U, 3U);
  cudax::launch(branch, config, scale_half{}, state, 1U, 5U);

  run.step("2. Join them");
  trunk.wait(branch);
  run.expect_equal("the number of nodes that the next follows", trunk.get_dependencies().size(),
                   2U);
  cudax::launch(trunk, config, sample::increment{}, state);
  run.expect_equal("the number of nodes", builder.node_count(), 4U);

  run.step("3. Instantiate and launch");
  cudax::graph runnable = builder.instantiate();
  runnable.launch(stream);
  result.expect("the result", [&](std::size_t i) { return (data(i) * (i % 2 == 0 ? 3 : 5)) + 1; });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_builder);
}
