// A stream-ordered allocation that is captured becomes a node. The graph then owns the memory: its
// address is fixed, and the driver backs it at launch and keeps it until it is trimmed.
// A pass proves the result of every launch, that relaunching took no more memory, and the trim.
#include <sample/owner.hpp>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <cstdint>

namespace {

using words = cuda::std::span<unsigned>;

constexpr unsigned launches = 4;

struct triple_into {
  __device__ void operator()(cuda::std::span<const unsigned> in, words out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < in.size()) {
      out[i] = 3 * in[i];
    }
  }
};

std::uint64_t reserved_for_graphs(cuda::device_ref device) {
  std::uint64_t bytes = 0;
  sample::check(
      cudaDeviceGetGraphMemAttribute(device.get(), cudaGraphMemAttrReservedMemCurrent, &bytes));
  return bytes;
}

void graph_memory(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const sample::pattern data = run.pattern(0);
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto buffer =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  const words state{buffer.data(), n};
  cuda::fill_bytes(stream, buffer, sample::poison);
  cuda::launch(stream, config, sample::write_pattern{}, data, state);

  run.step("1. Capture work that uses a temporary buffer");
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  {
    auto temporary = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
    cuda::launch(stream, config, triple_into{}, state, temporary);
    cuda::launch(stream, config, triple_into{}, temporary, state);
  } // its free is captured too
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));
  std::size_t nodes = 0;
  sample::check(cudaGraphGetNodes(graph.get(), nullptr, &nodes));
  run.expect_equal("the number of nodes", nodes, 4U);

  run.step("2. Launch it, which reserves the memory");
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
  stream.sync();
  const std::uint64_t reserved = reserved_for_graphs(device);
  run.expect(reserved >= state.size_bytes(), "graphs hold {} bytes", reserved);

  run.step("3. Launch it again and again");
  unsigned factor = 9;
  for (unsigned launch = 1; launch < launches; ++launch) {
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    factor *= 9;
  }
  run.expect_data("the result of all launches", sample::read_back(stream, buffer), n,
                  [&](std::size_t i) { return factor * data(i); });
  run.expect_equal("what graphs hold", reserved_for_graphs(device), reserved);

  run.step("4. Destroy it, and give the memory back");
  runnable.reset();
  graph.reset();
  sample::check(cudaDeviceGraphMemTrim(device.get()));
  run.expect_equal("what graphs hold", reserved_for_graphs(device), 0U);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_memory);
}
