// Between cudaStreamBeginCapture and cudaStreamEndCapture, work is recorded and not run. Waits
// between streams become the edges of a graph, which one call then replays.
// A pass proves that the graph has the fork and the join, and that each replay used fresh data.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <memory>

using words = cuda::std::span<unsigned>;

// Scales the even or the odd elements, so that two launches can run side by side.
struct scale_half {
  __device__ void operator()(words data, unsigned parity, unsigned factor) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size() && i % 2 == parity) {
      data[i] *= factor;
    }
  }
};

void check(cudaError_t status,
           cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

// Records what `queue` puts into the stream. Nothing runs.
auto capture(cuda::stream_ref stream, const auto& queue) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  try {
    queue();
  } catch (...) { // a stream that is left capturing never runs anything again
    if (cudaStreamEndCapture(stream.get(), &graph) == cudaSuccess) {
      cudaGraphDestroy(graph);
    }
    throw;
  }
  check(cudaStreamEndCapture(stream.get(), &graph));
  return std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)>{graph, cudaGraphDestroy};
}

// cuda::copy_bytes cannot be captured.
void copy(cuda::stream_ref stream, words from, words to) {
  check(
      cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDefault, stream.get()));
}

void scale_on_both(cuda::stream_ref stream, cuda::stream_ref side, words data) {
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(data.size(), 256)), cuda::block_dims<256>());
  side.wait(stream); // the fork: this draws the second stream into a capture
  cuda::launch(stream, config, scale_half{}, data, 0U, 3U);
  cuda::launch(side, config, scale_half{}, data, 1U, 5U);
  stream.wait(side); // every fork must be joined
}

// The test.
void graph_capture(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2});

  cuda::device_memory_pool pool{device};
  const auto pinned = cuda::pinned_default_memory_pool();
  const cuda::stream stream{device};
  const cuda::stream side{device};
  auto in = cuda::make_buffer<unsigned>(stream, pinned, n, cuda::no_init);
  auto out = cuda::make_buffer<unsigned>(stream, pinned, n + sample::guard, cuda::no_init);
  const sample::output<unsigned> work{run, stream, pool.as_ref(), n};
  stream.sync(); // now the host may use the pinned buffers

  run.step("1. Capture an upload, a fork into two kernels, a join and a download");
  const auto graph = capture(stream, [&] {
    copy(stream, in, work.span());
    scale_on_both(stream, side, work.span());
    proof::expect_capturing(run, side, true);
    proof::expect_branches(run, stream, 2);
    copy(stream, work.with_guard(), out);
  });

  run.step("2. Instantiate what was recorded");
  proof::expect_capturing(run, side, false);
  proof::expect_edges(run, graph.get(), 4);
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  check(cudaGraphInstantiate(runnable.put(), graph.get()));

  run.step("3. Replay it; the addresses are fixed, and the data is not");
  for (unsigned replay = 1; replay <= 3; ++replay) {
    const sample::pattern data = run.pattern(replay);
    data.write_to(in.data(), n);
    check(cudaGraphLaunch(runnable.get(), stream.get()));
    stream.sync();
    work.expect_on_host(sample::format("replay {}", replay), out,
                        [&](std::size_t i) { return data(i) * (i % 2 == 0 ? 3 : 5); });
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_capture);
}
