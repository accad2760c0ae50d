// Between cudaStreamBeginCapture and cudaStreamEndCapture, work is recorded and not run. Waits
// between streams become the edges of a graph, which one call then replays.
// A pass proves that the graph has the fork and the join, and that each replay used fresh data.
#include <sample/owner.hpp>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>
#include <utility>
#include <vector>

namespace {

using words = cuda::std::span<unsigned>;

constexpr unsigned replays = 3;
constexpr std::size_t tiny = 256; // elements for one block

// Scales the even or the odd elements, so that two launches can run side by side.
struct scale_half {
  __device__ void operator()(words data, unsigned parity, unsigned factor) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size() && i % 2 == parity) {
      data[i] *= factor;
    }
  }
};

unsigned scaled(unsigned x, std::size_t i, unsigned times) {
  for (unsigned done = 0; done < times; ++done) {
    x *= i % 2 == 0 ? 3 : 5;
  }
  return x;
}

// copy_bytes cannot be captured.
void copy(cuda::stream_ref stream, words from, words to) {
  sample::check(
      cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDefault, stream.get()));
}

// Until end(), it records what is queued on the stream, and on any stream that waits for it.
class capture {
public:
  explicit capture(cuda::stream_ref stream) : stream_{stream} {
    sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  }
  capture(const capture&) = delete;
  capture& operator=(const capture&) = delete;
  ~capture() {
    if (open_) { // a stream that an exception leaves capturing can never run anything again
      cudaStreamEndCapture(stream_.get(), graph_.put());
    }
  }

  auto end() {
    open_ = false;
    sample::check(cudaStreamEndCapture(stream_.get(), graph_.put()));
    return std::move(graph_);
  }

private:
  cuda::stream_ref stream_;
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph_;
  bool open_ = true;
};

auto instantiate(cudaGraph_t graph) {
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph));
  return runnable;
}

void replay(cuda::stream_ref stream, cudaGraphExec_t runnable) {
  sample::check(cudaGraphLaunch(runnable, stream.get()));
  stream.sync();
}

struct capture_state {
  cudaStreamCaptureStatus status;
  std::size_t dependencies; // of whatever is captured next
};

capture_state state_of(cuda::stream_ref stream) {
  capture_state state{};
  sample::check(cudaStreamGetCaptureInfo(stream.get(), &state.status, nullptr, nullptr, nullptr,
                                         nullptr, &state.dependencies));
  return state;
}

std::vector<cudaGraphEdgeData> edges_of(cudaGraph_t graph) {
  std::size_t count = 0;
  sample::check(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
  std::vector<cudaGraphEdgeData> edges(count);
  sample::check(cudaGraphGetEdges(graph, from.data(), to.data(), edges.data(), &count));
  return edges;
}

// What a graph saves is the cost of launching, so each kernel here is quicker to run than to
// launch. It scales `data` twice for each of the timing calls.
void time_tiny_kernels(const sample::context& run, cuda::stream_ref stream, cuda::stream_ref side,
                       words data) {
  const std::size_t kernels = 2 * cuda::ceil_div(data.size(), tiny);
  run.step("4. Time {} tiny kernels: launched one by one, then replayed", kernels);
  const auto launch_all = [&] {
    const auto one_block = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<tiny>());
    for (std::size_t first = 0; first < data.size(); first += tiny) {
      cuda::launch(stream, one_block, scale_half{}, data.subspan(first), 0U, 3U);
      cuda::launch(side, one_block, scale_half{}, data.subspan(first), 1U, 5U);
    }
  };
  const auto launched = sample::time_calls([&] {
    launch_all();
    stream.sync();
    side.sync();
  });

  capture recording{stream};
  side.wait(stream);
  launch_all();
  stream.wait(side);
  const auto runnable = instantiate(recording.end().get());
  const auto replayed = sample::time_calls([&] { replay(stream, runnable.get()); });

  run.latency("launched", kernels, launched);
  run.latency("replayed", kernels, replayed);
  run.speedup("speedup", launched, replayed);
}

void graph_capture(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  run.require(device.attribute<cudaDevAttrHostMemoryPoolsSupported>() != 0, "pinned memory pools");
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2});
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());

  cuda::device_memory_pool pool{device};
  const auto pinned = cuda::pinned_default_memory_pool();
  const cuda::stream stream{device};
  const cuda::stream side{device};
  auto in = cuda::make_buffer<unsigned>(stream, pinned, n, cuda::no_init);
  auto out = cuda::make_buffer<unsigned>(stream, pinned, n + sample::guard, cuda::no_init);
  auto work = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  cuda::fill_bytes(stream, work, sample::poison);
  stream.sync();

  run.step("1. Capture an upload, a fork into two kernels, a join and a download");
  capture recording{stream};
  copy(stream, in, work);
  side.wait(stream); // the fork: this draws the second stream into the capture
  const capture_state forked = state_of(side);
  cuda::launch(stream, config, scale_half{}, words{work.data(), n}, 0U, 3U);
  cuda::launch(side, config, scale_half{}, words{work.data(), n}, 1U, 5U);
  stream.wait(side); // every fork must be joined
  const capture_state joined = state_of(stream);
  copy(stream, work, out);
  const auto graph = recording.end();

  run.step("2. Look at what was recorded");
  run.expect(forked.status == cudaStreamCaptureStatusActive, "the second stream was capturing");
  run.expect(state_of(side).status == cudaStreamCaptureStatusNone, "now it is not");
  run.expect_equal("the number of nodes that the download follows", joined.dependencies, 2U);
  const auto edges = edges_of(graph.get());
  run.expect_equal("the number of edges", edges.size(), 4U);
  run.expect(std::ranges::all_of(edges,
                                 [](const cudaGraphEdgeData& edge) {
                                   return edge.type == cudaGraphDependencyTypeDefault;
                                 }),
             "each waits for a whole node");

  run.step("3. Replay it; the addresses are fixed, and the data is not");
  const auto runnable = instantiate(graph.get());
  for (unsigned round = 1; round <= replays; ++round) {
    const sample::pattern data = run.pattern(round);
    data.write_to(in.data(), n);
    replay(stream, runnable.get());
    run.expect_data(sample::format("replay {}", round), out, n,
                    [&](std::size_t i) { return scaled(data(i), i, 1); });
  }

  const words some{work.data(), std::min(n, std::clamp(n / tiny, 1UL, 500UL) * tiny)};
  time_tiny_kernels(run, stream, side, some);
  const sample::pattern last = run.pattern(replays);
  run.expect_data("every timed pass", sample::read_back(stream, work), n, [&](std::size_t i) {
    return scaled(last(i), i, i < some.size() ? 1 + (2 * sample::timing_calls) : 1);
  });
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_capture);
}
