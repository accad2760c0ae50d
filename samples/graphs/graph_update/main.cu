// Instantiating a graph is slow. An instance can instead skip nodes, or take on all the parameters
// of another graph of the same shape. For another shape, clone the graph and add to it.
// A pass proves the result after each change, and that a graph released what it owned on time.
#include <sample/capture.cuh>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <chrono>
#include <future>
#include <memory>

namespace {

using namespace std::chrono_literals;

struct recording {
  sample::graph graph;
  cudaGraphNode_t last; // the graph owns it
};

recording write_and_triple(const sample::context& run, cuda::stream_ref stream,
                           sample::pattern data, cuda::std::span<unsigned> out) {
  cudaGraphNode_t last = nullptr;
  sample::graph graph = sample::capture(stream, [&] {
    cuda::launch(stream, sample::distribute<256>(out.size()), sample::write_pattern{}, data, out);
    cuda::launch(stream, sample::distribute<256>(out.size()), sample::triple{}, out);
    cudaStreamCaptureStatus status{};
    const cudaGraphNode_t* ends = nullptr;
    std::size_t count = 0;
    sample::check(
        cudaStreamGetCaptureInfo(stream.get(), &status, nullptr, nullptr, &ends, nullptr, &count));
    run.expect_equal("the number of nodes that the capture ends in", count, 1U);
    last = ends[0];
  });
  return {std::move(graph), last};
}

// The object is deleted, on one of CUDA's threads, once no graph or instance can use it.
template <class T>
void give_to(cudaGraph_t graph, std::unique_ptr<T> object) {
  cudaUserObject_t handle = nullptr;
  const auto destroy = [](void* owned) { delete static_cast<T*>(owned); }; // no CUDA calls here
  sample::check(
      cudaUserObjectCreate(&handle, object.get(), destroy, 1, cudaUserObjectNoDestructorSync));
  static_cast<void>(object.release());
  const sample::finally ours{[&] { cudaUserObjectRelease(handle, 1); }};
  sample::check(cudaGraphRetainUserObject(graph, handle, 1, 0));
}

void graph_update(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern a = run.pattern(0);
  const sample::pattern b = run.pattern(1);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto memory =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  const sample::guarded out{run, stream, memory};
  sample::runnable_graph runnable;
  const auto launch_and_check = [&](const char* what, const auto& expected) {
    sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
    out.expect(what, expected);
  };

  run.step("1. Record a graph, give it an object to own, and instantiate it");
  recording first = write_and_triple(run, stream, a, out.span());
  auto object = std::make_unique<std::promise<void>>(); // whose end can be seen from outside
  const std::future<void> deleted = object->get_future();
  give_to(first.graph.get(), std::move(object));
  sample::check(cudaGraphInstantiate(runnable.put(), first.graph.get()));
  launch_and_check("3 a", [&](std::size_t i) { return 3 * a(i); });

  run.step("2. Disable its last node");
  sample::check(cudaGraphNodeSetEnabled(runnable.get(), first.last, 0));
  launch_and_check("a", a);
  sample::check(cudaGraphNodeSetEnabled(runnable.get(), first.last, 1));
  first.graph.reset();
  run.expect(deleted.wait_for(10ms) == std::future_status::timeout,
             "the instance keeps the object");

  run.step("3. Record again with other data, and update the whole instance");
  const recording second = write_and_triple(run, stream, b, out.span());
  cudaGraphExecUpdateResultInfo why{}; // if it fails, this names the node
  // The instance also lets go of the first graph's object.
  sample::check(cudaGraphExecUpdate(runnable.get(), second.graph.get(), &why));
  launch_and_check("3 b", [&](std::size_t i) { return 3 * b(i); });

  run.step("4. Clone that graph, and append another as its child");
  sample::graph longer;
  cudaGraphNode_t last = nullptr;
  cudaGraphNode_t child = nullptr;
  sample::check(cudaGraphClone(longer.put(), second.graph.get()));
  sample::check(cudaGraphNodeFindInClone(&last, second.last, longer.get()));
  const sample::graph tail = sample::capture(stream, [&] {
    cuda::launch(stream, sample::distribute<256>(n), sample::increment{}, out.span());
  });
  sample::check(cudaGraphAddChildGraphNode(&child, longer.get(), &last, 1, tail.get()));
  sample::check(cudaGraphInstantiate(runnable.put(), longer.get()));
  launch_and_check("3 b + 1", [&](std::size_t i) { return (3 * b(i)) + 1; });
  run.expect(deleted.wait_for(10s) == std::future_status::ready, "the object has been deleted");
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, graph_update);
}
