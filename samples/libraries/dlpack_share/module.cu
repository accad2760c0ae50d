// The same functions as a shared library, for share.py to call through ctypes. It uses GPU 0.
#include "dlpack_share.cuh"

#include <cuda/devices>

#include <cstdio>

namespace {

// It is never destroyed, since CUDA may shut down before Python frees its last tensor.
const std::shared_ptr<home>& ours() {
  static const auto* const made = new auto{std::make_shared<home>(cuda::devices[0])};
  return *made;
}

// No exception may reach Python. It gets a null or a 0.
auto guarded(const auto& work) -> decltype(work()) try {
  return work();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return {};
}

} // namespace

extern "C" {

cudaStream_t share_stream() {
  return guarded([] { return ours()->stream.get(); });
}

DLManagedTensorVersioned* share_doubled(const DLManagedTensorVersioned* theirs) {
  return guarded([&] { return doubled(ours(), *theirs).release(); });
}

bool share_hand_over(cudaStream_t consumer) {
  return guarded([&] {
    hand_over(*ours(), consumer);
    return true;
  });
}

// Its owner may reuse the memory at once, so our work on it must be over.
void share_release(DLManagedTensorVersioned* tensor) {
  cudaStreamSynchronize(share_stream());
  call_deleter{}(tensor);
}

const void* share_address(const DLManagedTensorVersioned* tensor) {
  return guarded([&] { return view_of(*tensor, 0).data; });
}

std::size_t share_tensors_alive() {
  return guarded([] { return static_cast<std::size_t>(ours().use_count() - 1); });
}
}
