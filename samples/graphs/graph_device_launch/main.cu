// A kernel in a graph can launch other graphs. One that ends by launching its own graph again is a
// scheduler, which picks the next piece of work without waking the host.
// A pass proves that every launch from the GPU succeeded, and that the work ran in order.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

constexpr std::uint8_t turns = 5;

__global__ void schedule(cudaGraphExec_t on_odd, cudaGraphExec_t on_even, std::uint8_t* left,
                         cuda::std::span<unsigned> statuses) {
  if (*left == 0 || *left > statuses.size()) {
    return;
  }
  // This starts at once. A tail launch starts when this graph, and all that it launched, has ended.
  cudaError_t status =
      cudaGraphLaunch(*left % 2 == 1 ? on_odd : on_even, cudaStreamGraphFireAndForget);
  if (status == cudaSuccess) {
    status = cudaGraphLaunch(cudaGetCurrentGraphExec(), cudaStreamGraphTailLaunch);
  }
  statuses[--*left] = status; // the host hears of a failed launch in no other way
}

template <class Queue>
auto prepare(cuda::stream_ref stream, const Queue& queue) {
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  queue();
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(
      cudaGraphInstantiate(runnable.put(), graph.get(), cudaGraphInstantiateFlagDeviceLaunch));
  sample::check(cudaGraphUpload(runnable.get(), stream.get()));
  return runnable;
}

void graph_device_launch(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern data = run.pattern(0);
  const auto all = sample::distribute<256>(n);
  const auto one = cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims<1>());

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto left = cuda::make_buffer<std::uint8_t>(stream, pool.as_ref(), 1, cuda::no_init);
  const sample::output<unsigned> statuses{run, stream, pool.as_ref(), turns};
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};

  run.step("1. Instantiate two graphs for the device, and upload them");
  const auto tripling =
      prepare(stream, [&] { cuda::launch(stream, all, sample::triple{}, out.span()); });
  const auto adding =
      prepare(stream, [&] { cuda::launch(stream, all, sample::increment{}, out.span()); });

  run.step("2. Do the same for the scheduler, which is given both");
  const auto scheduler = prepare(stream, [&] {
    cuda::launch(stream, one, schedule, tripling.get(), adding.get(), left.data(), statuses.span());
  });
  const sample::wait_on_throw waiting{stream}; // the graphs must outlive the kernel that has them

  run.step("3. Launch it once, for {} turns", turns);
  cuda::launch(stream, all, sample::write_pattern{}, data, out.span());
  cuda::fill_bytes(stream, left, turns);
  sample::check(cudaGraphLaunch(scheduler.get(), stream.get()));
  stream.sync(); // which waits for all that it launches too
  statuses.expect("the status of each launch", [](std::size_t /*turn*/) { return 0U; });
  out.expect("3 (3 (3 x + 1) + 1)", [&](std::size_t i) { return (27 * data(i)) + 12; });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_device_launch);
}
