// Two more things that happen to a graph which changes: it is cloned, and it lets go of its
// objects.
#pragma once

#include <sample/sample.cuh>

#include <chrono>
#include <future>
#include <memory>

namespace proof {

using graph = sample::owner<cudaGraph_t, cudaGraphDestroy>;
using instance = sample::owner<cudaGraphExec_t, cudaGraphExecDestroy>;

/// Launches a clone of `original`, in which a child graph adds 1 to `out` after the node `last`.
inline void launch_extended(cuda::stream_ref stream, cudaGraph_t original, cudaGraphNode_t last,
                            cuda::std::span<unsigned> out) {
  graph longer;
  sample::check(cudaGraphClone(longer.put(), original));
  sample::check(cudaGraphNodeFindInClone(&last, last, longer.get()));

  graph tail;
  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  cuda::launch(stream, sample::distribute<256>(out.size()), sample::increment{}, out);
  sample::check(cudaStreamEndCapture(stream.get(), tail.put()));

  cudaGraphNode_t child = nullptr;
  instance runnable;
  sample::check(cudaGraphAddChildGraphNode(&child, longer.get(), &last, 1, tail.get()));
  sample::check(cudaGraphInstantiate(runnable.put(), longer.get()));
  sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
}

// The object is deleted, on one of CUDA's threads, once no graph or instance can use it.
template <class T>
void give_to(cudaGraph_t holder, std::unique_ptr<T> object) {
  cudaUserObject_t handle = nullptr;
  const auto destroy = [](void* owned) { delete static_cast<T*>(owned); }; // no CUDA calls here
  sample::check(
      cudaUserObjectCreate(&handle, object.get(), destroy, 1, cudaUserObjectNoDestructorSync));
  static_cast<void>(object.release());
  const sample::finally ours{[&] { cudaUserObjectRelease(handle, 1); }};
  sample::check(cudaGraphRetainUserObject(holder, handle, 1, 0));
}

/// Destroys `first`, and launches its instance once that has been updated from `second`.
inline void expect_ownership(const sample::context& run, cuda::stream_ref stream, graph first,
                             cudaGraph_t second) {
  using namespace std::chrono_literals;
  auto object = std::make_unique<std::promise<void>>(); // whose end can be seen from outside
  const std::future<void> deleted = object->get_future();
  give_to(first.get(), std::move(object));
  instance runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), first.get()));
  first.reset();
  run.expect(deleted.wait_for(10ms) == std::future_status::timeout,
             "the instance keeps the object");

  cudaGraphExecUpdateResultInfo why{};
  sample::check(cudaGraphExecUpdate(runnable.get(), second, &why));
  sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
  stream.sync();
  runnable.reset();
  run.expect(deleted.wait_for(10s) == std::future_status::ready, "the object has been deleted");
}

} // namespace proof
