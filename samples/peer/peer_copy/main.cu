// Copies from one GPU to another, ordered by making a stream on one wait for a stream on the other.
// With peer access the data goes directly; without it, the driver stages it through the host.
// A pass proves a copy for each ordered pair of GPUs, in plain allocations and in pool memory.
#include <bench/peers.cuh>
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

using words = cuda::std::span<unsigned>;

struct side {
  cuda::stream_ref stream;
  words memory;
};

bool are_peers(cuda::device_ref a, cuda::device_ref b) {
  return a.has_peer_access_to(b) && b.has_peer_access_to(a);
}

// It is queued in the receiver's stream.
void copy(side from, side to) {
  if (are_peers(from.stream.device(), to.stream.device())) {
    // Without this order, copy_bytes may read its source before an earlier wait is over.
    cuda::copy_bytes(to.stream, from.memory, to.memory,
                     {.src_access_order = cuda::source_access_order::stream});
  } else { // only this call can stage pool memory that the other GPU cannot reach
    sample::check(cudaMemcpyPeerAsync(to.memory.data(), to.stream.device().get(),
                                      from.memory.data(), from.stream.device().get(),
                                      from.memory.size_bytes(), to.stream.get()));
  }
}

// Allocates on `home`, and lets it reach the plain allocations of `other` while `work` runs.
void with_plain_side(cuda::device_ref home, cuda::device_ref other, std::size_t n,
                     const auto& work) {
  const sample::current_device scope{home}; // both of these calls act on that one
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), n * sizeof(unsigned)));
  const bool direct = are_peers(home, other);
  sample::check(direct ? cudaDeviceEnablePeerAccess(other.get(), 0) : cudaSuccess);
  const sample::finally revoke{[&] { direct ? cudaDeviceDisablePeerAccess(other.get()) : 0; }};
  const cuda::stream stream{home};
  work(side{stream, {memory.get(), n}});
}

// A pool is granted the other way round: its owner lets `other` in.
void with_pool_side(cuda::device_ref home, cuda::device_ref other, std::size_t n,
                    const auto& work) {
  // One of our own: before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  cuda::device_memory_pool pool{home};
  if (are_peers(home, other)) {
    pool.enable_access_from(other);
  }
  const cuda::stream stream{home};
  auto memory = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  work(side{stream, memory});
  if (are_peers(home, other)) {
    pool.disable_access_from(other);
  }
}

void with_sides(bench::memory kind, cuda::device_ref a, cuda::device_ref b, std::size_t n,
                const auto& work) {
  const auto with_side = [&](cuda::device_ref home, cuda::device_ref other, const auto& then) {
    kind == bench::memory::plain ? with_plain_side(home, other, n, then)
                                 : with_pool_side(home, other, n, then);
  };
  with_side(a, b, [&](side on_a) {
    with_side(b, a, [&](side on_b) {
      const sample::wait_on_throw waiting{on_a.stream, on_b.stream};
      work(on_a, on_b);
    });
  });
}

void copy_across(const sample::context& run, side from, side to) {
  bench::expect_on_gpu(run, "the source", from.memory.data(), from.stream.device().get());
  const auto target = bench::on_its_gpu(run, "the target", to.stream, to.memory);
  const words source = from.memory.first(target.span().size());
  const sample::pattern data = run.pattern(static_cast<std::uint64_t>(from.stream.id()));
  cuda::launch(from.stream, sample::distribute<256>(source.size()), sample::write_pattern{}, data,
               source);

  to.stream.wait(from.stream); // this works across GPUs, and the host does not block
  copy({from.stream, source}, to);
  to.stream.sync(); // before the source is freed, or access is revoked
  target.expect("what arrived", data);
}

void peer_copy(const sample::context& run) {
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1}) + sample::guard;
  const auto pairs = bench::gpu_pairs(run);
  run.require(!pairs.empty(), "two GPUs", "one");
  const auto try_all = [&](bench::memory kind, const char* step) {
    bench::each_pair(run, pairs, kind, [&](cuda::device_ref from, cuda::device_ref to) {
      run.step("{}, from GPU {} to GPU {}{}", step, from.get(), to.get(),
               are_peers(from, to) ? "" : ", staged");
      with_sides(kind, from, to, n, [&](side a, side b) { copy_across(run, a, b); });
    });
  };
  try_all(bench::memory::plain, "1. Plain memory");
  try_all(bench::memory::pool, "2. Pool memory");
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, peer_copy);
}
