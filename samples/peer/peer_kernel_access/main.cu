// With peer access, a kernel uses another GPU's memory through an ordinary pointer.
// A pass proves such loads and stores for every ordered pair that allows them, in both kinds of
// allocation. A good copy does not prove this, since the driver can stage a copy through the host.
#include <sample/owner.hpp>
#include <sample/sample.cuh>
#include <sample/stopwatch.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <utility>
#include <vector>

namespace {

using words = cuda::std::span<unsigned>;

struct triple {
  __device__ void operator()(cuda::std::span<const unsigned> in, words out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < in.size()) {
      out[i] = 3 * in[i];
    }
  }
};

// Lets `from` reach the plain allocations of `to`, for as long as it lives. It must outlive the
// kernels that rely on it.
class peer_access {
public:
  peer_access(cuda::device_ref from, cuda::device_ref to) : from_{from}, to_{to} {
    sample::check(cudaSetDevice(from.get()));
    sample::check(cudaDeviceEnablePeerAccess(to.get(), 0));
  }
  peer_access(const peer_access&) = delete;
  peer_access& operator=(const peer_access&) = delete;
  ~peer_access() {
    cudaSetDevice(from_.get());
    cudaDeviceDisablePeerAccess(to_.get());
  }

private:
  cuda::device_ref from_;
  cuda::device_ref to_;
};

// `local` is on the GPU of the stream `here`, and `remote` on that of `there`.
void read_and_write(const sample::context& run, const char* kind, cuda::stream_ref here,
                    words local, cuda::stream_ref there, words remote, unsigned number) {
  const std::size_t n = local.size() - sample::guard;
  const sample::pattern data = run.pattern(number);
  // Recycled memory may hold an earlier pair's poison, which would hide a lost fill.
  const auto poison = static_cast<std::uint8_t>(sample::poison + (number % 64));
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  for (const auto& [stream, memory] : {std::pair{here, local}, std::pair{there, remote}}) {
    run.expect_on_device("a buffer", memory.data(), stream.device().get());
    sample::check(cudaSetDevice(stream.device().get())); // fill_bytes does not choose a device
    cuda::fill_bytes(stream, memory, poison);
  }
  cuda::launch(there, config, sample::write_pattern{}, data, remote.first(n));

  // Each lap triples the result of the one before, so the final comparison covers them all.
  sample::stopwatch loads;
  sample::stopwatch stores;
  sample::stopwatch both;
  unsigned factor = 1; // it reaches 3 to the 18th, which fits
  const auto timed = [&](sample::stopwatch& watch, words from, words to) {
    watch.lap(here, [&] { cuda::launch(here, config, triple{}, from.first(n), to); });
    factor *= 3;
  };
  here.wait(there); // this works across devices, and the host does not block
  for (unsigned lap = 0; lap < sample::timing_calls; ++lap) {
    timed(loads, remote, local);
    timed(stores, local, remote);
    timed(both, remote, remote);
  }
  there.wait(here); // the owner looks for itself: the writer could be shown its own cache
  run.expect_data(
      "stores to the peer", sample::read_back(there, remote), n,
      [&](std::size_t i) { return factor * data(i); }, poison);
  run.expect_data(
      "loads from the peer", sample::read_back(here, local), n,
      [&](std::size_t i) { return factor / 9 * data(i); }, poison);

  const auto name = [&](const char* way, const char* suffix) {
    return sample::format("{}_{}_{}_{}{}", kind, here.device().get(), way, there.device().get(),
                          suffix);
  };
  run.rate(name("from", ""), n * sizeof(unsigned), loads.seconds());
  run.rate(name("to", ""), n * sizeof(unsigned), stores.seconds());
  run.rate(name("to", "_two_way"), 2 * n * sizeof(unsigned), both.seconds());
}

auto allocate_plain(cuda::device_ref device, std::size_t count) {
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaSetDevice(device.get()));
  sample::check(cudaMalloc(memory.put(), count * sizeof(unsigned)));
  return memory;
}

void reach_across(const sample::context& run, cuda::device_ref from, cuda::device_ref to,
                  std::size_t count, unsigned number) {
  // Pools of our own: before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  cuda::device_memory_pool local_pool{from};
  cuda::device_memory_pool remote_pool{to};
  const cuda::stream here{from};
  const cuda::stream there{to};

  run.step("1. GPU {} uses pool memory of GPU {}", from.get(), to.get());
  remote_pool.enable_access_from(from); // cudaDeviceEnablePeerAccess does not cover pools
  auto local = cuda::make_buffer<unsigned>(here, local_pool.as_ref(), count, cuda::no_init);
  auto remote = cuda::make_buffer<unsigned>(there, remote_pool.as_ref(), count, cuda::no_init);
  read_and_write(run, "pool", here, local, there, remote, 2 * number);

  run.step("2. GPU {} uses a plain allocation of GPU {}", from.get(), to.get());
  const auto plain_local = allocate_plain(from, count);
  const auto plain_remote = allocate_plain(to, count);
  const peer_access access{from, to};
  read_and_write(run, "plain", here, {plain_local.get(), count}, there, {plain_remote.get(), count},
                 (2 * number) + 1);
}

void peer_kernel_access(const sample::context& run) {
  run.require(cuda::devices.size() >= 2, "two GPUs", "one");
  std::vector<std::pair<cuda::device_ref, cuda::device_ref>> links;
  for (const cuda::device_ref from : cuda::devices) {
    run.require(from.attribute(cuda::device_attributes::memory_pools_supported),
                "memory pools on every GPU", "a GPU without them");
    for (const cuda::device_ref to : cuda::devices) {
      if (from != to && from.has_peer_access_to(to)) {
        links.emplace_back(from, to);
      }
    }
  }
  run.require(!links.empty(), "peer access between two GPUs", "none");
  const std::size_t n = run.elements<unsigned>(
      {.device = 2, .host = 1, .on_every_device = true, .default_bytes = 16'000'012});

  run.suspect_peer_link();
  unsigned number = 0;
  for (const auto& [from, to] : links) {
    reach_across(run, from, to, n + sample::guard, number++);
  }
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, peer_kernel_access);
}
