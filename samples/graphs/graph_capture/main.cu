// Between cudaStreamBeginCapture and cudaStreamEndCapture, work is recorded and not run. Waits
// between streams become the edges of a graph, which one call then replays.
// A pass proves that the graph has the fork and the join, and that each replay used fresh data.
#include "measure.cuh"
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

namespace {

using words = cuda::std::span<unsigned>;

// Scales the even or the odd elements, so that two launches can run side by side.
struct scale_half {
  __device__ void operator()(words data, unsigned parity, unsigned factor) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size() && i % 2 == parity) {
      data[i] *= factor;
    }
  }
};

// cuda::copy_bytes cannot be captured.
void copy(cuda::stream_ref stream, words from, words to) {
  sample::check(
      cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDefault, stream.get()));
}

void graph_capture(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2});
  const auto config = sample::distribute<256>(n);

  cuda::device_memory_pool pool{device};
  const auto pinned = cuda::pinned_default_memory_pool();
  const cuda::stream stream{device};
  const cuda::stream side{device};
  auto in = cuda::make_buffer<unsigned>(stream, pinned, n, cuda::no_init);
  auto out = cuda::make_buffer<unsigned>(stream, pinned, n + sample::guard, cuda::no_init);
  auto memory = cuda::make_buffer<unsigned>(stream, pool.as_ref(), out.size(), cuda::no_init);
  const sample::guarded work{run, stream, memory};
  stream.sync(); // now the host may use the pinned buffers

  run.step("1. Capture an upload, a fork into two kernels, a join and a download");
  const sample::end_capture_on_throw safety{stream}; // a stream left capturing never runs again
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  copy(stream, in, work.span());
  side.wait(stream); // the fork: this draws the second stream into the capture
  proof::expect_capturing(run, side, true);
  cuda::launch(stream, config, scale_half{}, work.span(), 0U, 3U);
  cuda::launch(side, config, scale_half{}, work.span(), 1U, 5U);
  stream.wait(side); // every fork must be joined
  proof::expect_branches(run, stream, 2);
  copy(stream, memory, out);
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));

  run.step("2. Instantiate what was recorded");
  proof::expect_capturing(run, side, false);
  proof::expect_edges(run, graph.get(), 4);
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));

  run.step("3. Replay it; the addresses are fixed, and the data is not");
  for (unsigned replay = 1; replay <= 3; ++replay) {
    const sample::pattern data = run.pattern(replay);
    data.write_to(in.data(), n);
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    stream.sync();
    work.expect_on_host(sample::format("replay {}", replay), out,
                        [&](std::size_t i) { return data(i) * (i % 2 == 0 ? 3 : 5); });
  }

  run.step("4. Time tiny kernels: launched one by one, then replayed");
  measure::launches(run, stream, side, work, scale_half{});
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_capture);
}
