// A graph can be built from explicit nodes and dependencies, with no stream. Keeping a node's
// handle lets you change its parameters later, without the cost of instantiating again.
// A pass proves that all five nodes ran in order, before and after each update.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <array>

// A kernel node needs a __global__ function, not a functor.
__global__ void scale(unsigned* data, std::size_t n, unsigned factor) {
  if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < n) {
    data[i] *= factor;
  }
}

void increment_first(void* words) {
  ++*static_cast<unsigned*>(words);
}

void graph_nodes(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  std::size_t n = run.elements<unsigned>({.device = 1, .host = 3});
  const std::size_t guarded = n + sample::guard;

  cuda::device_memory_pool pool{device};
  const auto pinned = cuda::pinned_default_memory_pool();
  const cuda::stream stream{device};
  auto in = cuda::make_buffer<unsigned>(stream, pinned, n, cuda::no_init);
  auto other = cuda::make_buffer<unsigned>(stream, pinned, n, cuda::no_init);
  auto out = cuda::make_buffer<unsigned>(stream, pinned, guarded, cuda::no_init);
  auto work = cuda::make_buffer<unsigned>(stream, pool.as_ref(), guarded, cuda::no_init);
  stream.sync();

  run.step("1. Add a fill, an upload, a kernel, a download and a host function");
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::check(cudaGraphCreate(graph.put(), 0));

  cudaGraphNode_t fill = nullptr; // the graph owns its nodes
  const std::size_t bytes = guarded * sizeof(unsigned);
  cudaMemsetParams poison{work.data(), 0, sample::fresh_poison(), 1, bytes, 1};
  sample::check(cudaGraphAddMemsetNode(&fill, graph.get(), nullptr, 0, &poison));

  cudaGraphNode_t upload = nullptr;
  sample::check(cudaGraphAddMemcpyNode1D(&upload, graph.get(), &fill, 1, work.data(), in.data(),
                                         n * sizeof(unsigned), cudaMemcpyDefault));

  // The arguments are copied now. Nothing checks their types against the kernel's.
  unsigned* data = work.data();
  unsigned factor = 3;
  std::array<void*, 3> arguments{static_cast<void*>(&data), &n, &factor};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(&scale),
                                    dim3{static_cast<unsigned>(cuda::ceil_div(n, 256))},
                                    dim3{256},
                                    0,
                                    arguments.data(),
                                    nullptr};
  cudaGraphNode_t kernel = nullptr;
  sample::check(cudaGraphAddKernelNode(&kernel, graph.get(), &upload, 1, &launch));

  cudaGraphNode_t download = nullptr;
  sample::check(cudaGraphAddMemcpyNode1D(&download, graph.get(), &kernel, 1, out.data(),
                                         work.data(), bytes, cudaMemcpyDefault));

  cudaGraphNode_t host = nullptr;
  cudaHostNodeParams function{increment_first, out.data()};
  sample::check(cudaGraphAddHostNode(&host, graph.get(), &download, 1, &function));

  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  const auto launch_and_check = [&](const char* what, auto& from, sample::pattern input,
                                    std::size_t incremented) {
    input.write_to(from.data(), n);
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    stream.sync();
    const auto expected = [&](std::size_t i) {
      return (input(i) * factor) + (i == incremented ? 1 : 0);
    };
    run.expect_data(what, out, n, expected, static_cast<std::uint8_t>(poison.value));
  };

  run.step("2. Instantiate and launch");
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  launch_and_check("the data times 3", in, run.pattern(0), 0);

  run.step("3. Change the kernel's argument in the instantiated graph");
  factor = 7;
  sample::check(cudaGraphExecKernelNodeSetParams(runnable.get(), kernel, &launch));
  launch_and_check("the data times 7", in, run.pattern(1), 0);

  run.step("4. Change the fill's value, the upload's source and the host function's argument");
  poison.value = sample::fresh_poison();
  function.userData = out.data() + n - 1;
  sample::check(cudaGraphExecMemsetNodeSetParams(runnable.get(), fill, &poison));
  sample::check(cudaGraphExecMemcpyNodeSetParams1D(
      runnable.get(), upload, work.data(), other.data(), n * sizeof(unsigned), cudaMemcpyDefault));
  sample::check(cudaGraphExecHostNodeSetParams(runnable.get(), host, &function));
  launch_and_check("the other buffer times 7", other, run.pattern(2), n - 1);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_nodes);
}
