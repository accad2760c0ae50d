// A conditional node holds graphs of its own, and a kernel decides which run, and how often. So a
// graph can branch and loop on its own results, with no trip to the host.
// A pass proves every branch and three lengths of the loop, from one instantiated graph.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

using condition = cudaGraphConditionalHandle;

__global__ void decide(const std::uint8_t* choice, condition odd, condition which, condition more) {
  cudaGraphSetConditional(odd, *choice % 2);
  cudaGraphSetConditional(which, *choice - 1);
  cudaGraphSetConditional(more, *choice > 0 ? 1 : 0);
}

// Only its condition ends a loop. Clearing that here stops the loop even if count_down is lost.
__global__ void add_data(condition more, sample::pattern data, cuda::std::span<unsigned> out) {
  const auto i = cuda::gpu_thread.rank(cuda::grid);
  if (i == 0) {
    cudaGraphSetConditional(more, 0);
  }
  if (i < out.size()) {
    out[i] += data(i);
  }
}

__global__ void count_down(std::uint8_t* choice, condition more) {
  cudaGraphSetConditional(more, --*choice > 0 ? 1 : 0);
}

// Records what `queue` puts into the stream, in a graph that exists already.
void capture_into(cudaGraph_t graph, cuda::stream_ref stream, const auto& queue) {
  sample::check(cudaStreamBeginCaptureToGraph(stream.get(), graph, nullptr, nullptr, 0,
                                              cudaStreamCaptureModeThreadLocal));
  try {
    queue();
  } catch (...) { // a stream that is left capturing never runs anything again
    cudaStreamEndCapture(stream.get(), &graph);
    throw;
  }
  sample::check(cudaStreamEndCapture(stream.get(), &graph));
}

// Adds a node after all that the stream has captured so far, and returns its empty bodies.
cudaGraph_t* add_conditional(cuda::stream_ref stream, cudaGraphConditionalNodeType type,
                             condition handle, unsigned bodies) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* last = nullptr;
  std::size_t count = 0;
  sample::check(
      cudaStreamGetCaptureInfo(stream.get(), &status, nullptr, &graph, &last, nullptr, &count));
  cudaGraphNodeParams what{};
  what.type = cudaGraphNodeTypeConditional;
  what.conditional.handle = handle;
  what.conditional.type = type;
  what.conditional.size = bodies;
  cudaGraphNode_t node = nullptr;
  sample::check(cudaGraphAddNode(&node, graph, last, nullptr, count, &what));
  sample::check(cudaStreamUpdateCaptureDependencies(stream.get(), &node, nullptr, 1,
                                                    cudaStreamSetCaptureDependencies));
  return what.conditional.phGraph_out; // the node owns them
}

void graph_conditionals(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern data = run.pattern(0);
  const auto all = sample::distribute<256>(n);
  const auto one = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<1>());

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto choice = cuda::make_buffer<std::uint8_t>(stream, pool.as_ref(), 1, cuda::no_init);
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};

  run.step("1. Make three conditions, each 0 at every launch");
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::check(cudaGraphCreate(graph.put(), 0));
  condition odd{};
  condition which{};
  condition more{};
  for (condition* each : {&odd, &which, &more}) {
    sample::check(
        cudaGraphConditionalHandleCreate(each, graph.get(), 0, cudaGraphCondAssignDefault));
  }

  run.step("2. Capture a decision, and then an IF, a SWITCH and a WHILE");
  cudaGraph_t* branches = nullptr;
  cudaGraph_t* cases = nullptr;
  cudaGraph_t* loop = nullptr;
  capture_into(graph.get(), stream, [&] {
    cuda::launch(stream, all, sample::write_pattern{}, data, out.span());
    cuda::launch(stream, one, decide, choice.data(), odd, which, more);
    branches = add_conditional(stream, cudaGraphCondTypeIf, odd, 2);
    cases = add_conditional(stream, cudaGraphCondTypeSwitch, which, 3);
    loop = add_conditional(stream, cudaGraphCondTypeWhile, more, 1);
  });

  run.step("3. Fill their bodies");
  const auto fill = [&](cudaGraph_t body, auto kernel) {
    capture_into(body, stream, [&] { cuda::launch(stream, all, kernel, out.span()); });
  };
  fill(branches[0], sample::triple{});
  fill(branches[1], sample::invert{}); // the else
  fill(cases[0], sample::multiply_add<5, 1>{});
  fill(cases[1], sample::multiply_add<5, 2>{});
  fill(cases[2], sample::multiply_add<5, 3>{});
  capture_into(loop[0], stream, [&] {
    cuda::launch(stream, all, add_data, more, data, out.span());
    cuda::launch(stream, one, count_down, choice.data(), more);
  });

  run.step("4. Launch the same graph with each choice");
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  for (const std::uint8_t chosen : {std::uint8_t{1}, std::uint8_t{2}, std::uint8_t{3}}) {
    cuda::fill_bytes(stream, choice, chosen);
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    out.expect(sample::format("choice {}", chosen), [&](std::size_t i) {
      const unsigned branched = chosen % 2 == 1 ? 3 * data(i) : ~data(i);
      return (5 * branched) + chosen + (chosen * data(i));
    });
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_conditionals);
}
