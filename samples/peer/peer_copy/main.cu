// Copies from one GPU to another, ordered by making a stream on one wait for a stream on the other.
// With peer access the data goes directly; without it, the driver stages it through the host.
// A pass proves a copy for each ordered pair of GPUs.
#include <bench/peers.cuh>
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

void copy_across(const sample::context& run, cuda::device_ref from, cuda::device_ref to,
                 std::size_t n) {
  // Pools of our own: before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  cuda::device_memory_pool from_pool{from};
  cuda::device_memory_pool to_pool{to};
  const cuda::stream sender{from};
  const cuda::stream receiver{to};

  run.step("1. GPU {} to GPU {}: let each reach the other's pool", from.get(), to.get());
  const bool direct = from.has_peer_access_to(to) && to.has_peer_access_to(from);
  if (direct) {
    from_pool.enable_access_from(to);
    to_pool.enable_access_from(from);
  } else {
    run.note("access is not possible both ways, so copies are staged");
  }
  run.harness.suspect_peer_link = direct; // for the test's diagnosis

  run.step("2. Write on the first GPU");
  auto source = cuda::make_buffer<unsigned>(sender, from_pool.as_ref(), n, cuda::no_init);
  auto memory =
      cuda::make_buffer<unsigned>(receiver, to_pool.as_ref(), n + sample::guard, cuda::no_init);
  const sample::wait_on_throw waiting{receiver}; // it reads a buffer that the sender frees
  bench::expect_on_gpu(run, "the source", source.data(), from.get());
  bench::expect_on_gpu(run, "the target", memory.data(), to.get());
  const sample::guarded target{run, receiver, memory};

  const sample::pattern data = run.pattern((from.get() * cuda::devices.size()) + to.get());
  cuda::launch(sender, sample::distribute<256>(n), sample::write_pattern{}, data, source);

  run.step("3. Wait for it on the second, and copy");
  receiver.wait(sender); // this works across GPUs, and the host does not block
  if (direct) {
    // Without this order, copy_bytes may read its source before the wait is over.
    cuda::copy_bytes(receiver, cuda::std::span{source.data(), n}, target.span(),
                     {.src_access_order = cuda::source_access_order::stream});
  } else { // only this call can stage pool memory that the other GPU cannot reach
    sample::check(cudaMemcpyPeerAsync(target.data(), to.get(), source.data(), from.get(),
                                      n * sizeof(unsigned), receiver.get()));
  }
  receiver.sync(); // before the source is freed, or access is revoked
  target.expect("what arrived", data);

  if (direct) {
    from_pool.disable_access_from(to);
    to_pool.disable_access_from(from);
  }
}

void peer_copy(const sample::context& run) {
  const std::size_t n =
      run.elements<unsigned>({.device = 5, .host = 1, .default_bytes = 16'000'012});
  const auto pairs = bench::gpu_pairs(run);
  run.require(!pairs.empty(), "two GPUs", "one");
  for (const auto& [from, to] : pairs) {
    copy_across(run, from, to, n);
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, peer_copy);
}
