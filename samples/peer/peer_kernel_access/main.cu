// With peer access, a kernel uses another GPU's memory through an ordinary pointer.
// A pass proves such loads and stores for every ordered pair that allows them, in both kinds of
// allocation. A good copy does not prove this, since the driver can stage a copy through the host.
#include <bench/peers.cuh>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

using words = cuda::std::span<unsigned>;

auto allocate_plain(cuda::device_ref device, std::size_t count) {
  const sample::current_device scope{device}; // which is where cudaMalloc allocates
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), count * sizeof(unsigned)));
  return memory;
}

// Calls work(near, far), with memory on each stream's GPU, while `here` can reach both.
void in_plain_memory(cuda::stream_ref here, cuda::stream_ref there, std::size_t count,
                     const auto& work) {
  const auto near = allocate_plain(here.device(), count);
  const auto far = allocate_plain(there.device(), count);
  // This call lets the current device reach all plain allocations of a peer, and none of its pools.
  const sample::current_device scope{here.device()};
  const int peer = there.device().get();
  sample::check(cudaDeviceEnablePeerAccess(peer, 0));
  const sample::finally revoke{[&] { cudaDeviceDisablePeerAccess(peer); }};
  work(words{near.get(), count}, words{far.get(), count});
}

void in_pool_memory(cuda::stream_ref here, cuda::stream_ref there, std::size_t count,
                    const auto& work) {
  // Pools of our own: before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  cuda::device_memory_pool local_pool{here.device()};
  cuda::device_memory_pool remote_pool{there.device()};
  remote_pool.enable_access_from(here.device());
  auto near = cuda::make_buffer<unsigned>(here, local_pool.as_ref(), count, cuda::no_init);
  auto far = cuda::make_buffer<unsigned>(there, remote_pool.as_ref(), count, cuda::no_init);
  work(near, far);
  remote_pool.disable_access_from(here.device());
  if (remote_pool.is_accessible_from(here.device())) {
    throw sample::failure{"broken_promise", "expected that access to the pool is revoked"};
  }
}

void load_and_store(cuda::stream_ref here, words local, cuda::stream_ref there, words remote) {
  const auto config = sample::distribute<256>(local.size());
  here.wait(there); // this works across GPUs, and the host does not block
  cuda::launch(here, config, sample::triple{}, remote, local); // loads from the peer
  cuda::launch(here, config, sample::triple{}, local, remote); // stores to it
  there.wait(here); // the owner looks for itself: the writer could be shown its own cache
  there.sync();     // revoking access does not wait for kernels that still use it
}

// Calls work(here, local, there, remote, data) for each pair, once `remote` holds `data`.
void with_each_pair(const sample::context& run, const std::vector<bench::gpu_pair>& pairs,
                    bench::memory kind, const char* step, const auto& words_for, const auto& work) {
  bench::each_pair(run, pairs, kind, [&](cuda::device_ref from, cuda::device_ref to) {
    run.step("{}: GPU {} uses that of GPU {}", step, from.get(), to.get());
    const std::size_t n = words_for(from, to);
    const cuda::stream here{from};
    const cuda::stream there{to};
    const auto use = [&](words near, words far) {
      const sample::wait_on_throw waiting{here, there};
      const auto local = bench::on_its_gpu(run, "the local buffer", here, near);
      const auto remote = bench::on_its_gpu(run, "the remote buffer", there, far);
      const sample::pattern data = run.pattern(static_cast<std::uint64_t>(here.id()));
      cuda::launch(there, sample::distribute<256>(n), sample::write_pattern{}, data, remote.span());
      work(here, local, there, remote, data);
    };
    kind == bench::memory::plain ? in_plain_memory(here, there, n + sample::guard, use)
                                 : in_pool_memory(here, there, n + sample::guard, use);
  });
}

void peer_kernel_access(const sample::context& run) {
  const auto n = [words = run.elements<unsigned>({.device = 1, .host = 1})](auto...) {
    return words;
  };
  const auto pairs = bench::gpu_pairs(run, true);
  run.require(!pairs.empty(), "two GPUs with peer access", "none");
  const auto prove = [](cuda::stream_ref here, auto local, cuda::stream_ref there, auto remote,
                        sample::pattern data) {
    load_and_store(here, local.span(), there, remote.span());
    remote.expect("stores to the peer", [&](std::size_t i) { return 9 * data(i); });
    local.expect("loads from the peer", [&](std::size_t i) { return 3 * data(i); });
  };
  with_each_pair(run, pairs, bench::memory::plain, "1. Plain memory", n, prove);
  with_each_pair(run, pairs, bench::memory::pool, "2. Pool memory", n, prove);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, peer_kernel_access);
}
