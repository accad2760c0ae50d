// Copies between two GPUs, ordered by making a stream on one wait for a stream on the other.
// With peer access they go directly; without it, the driver stages them through the host.
// A pass proves every hop of a timed ping-pong, for each pair and for both kinds of allocation.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/std/bit>

#include <list>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

namespace {

constexpr unsigned round_trips = 6; // the first is a warm-up
constexpr cuda::copy_configuration in_order{.src_access_order = cuda::source_access_order::stream};

// Each arrival changes the data, so that a lost hop cannot hide behind an earlier one. The index
// and the rotation keep a fault that repeats on every hop from cancelling itself.
__host__ __device__ unsigned scramble(unsigned x, std::size_t i) {
  return cuda::std::rotl(x, 7) + static_cast<unsigned>(i);
}

struct arrive {
  __device__ void operator()(cuda::std::span<unsigned> data) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size()) {
      data[i] = scramble(data[i], i);
    }
  }
};

struct side {
  cuda::device_ref device;
  cuda::stream_ref stream;
  unsigned* memory; // n elements and the guard
};

// Returns the median rate from a to b, in GB/s.
double ping_pong(const sample::context& run, side a, side b, std::size_t n, sample::pattern data,
                 std::uint8_t poison) {
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  const auto words = [n](side at) { return cuda::std::span{at.memory, n}; };
  const auto guarded = [n](side at) { return cuda::std::span{at.memory, n + sample::guard}; };
  const bool direct =
      a.device.has_peer_access_to(b.device) && b.device.has_peer_access_to(a.device);

  for (const side at : {a, b}) {
    run.expect_on_device("a buffer", at.memory, at.device.get());
    sample::check(cudaSetDevice(at.device.get())); // fill_bytes does not choose a device by itself
    cuda::fill_bytes(at.stream, guarded(at), poison);
  }
  cuda::launch(a.stream, config, sample::write_pattern{}, data, words(a));

  const auto hop = [&](side from, side to) {
    to.stream.wait(from.stream); // this works across devices, and the host does not block
    cuda::timed_event start = to.stream.record_timed_event();
    if (direct) {
      cuda::copy_bytes(to.stream, words(from), words(to), in_order);
    } else { // only this call can stage pool memory that the other GPU cannot access
      sample::check(cudaMemcpyPeerAsync(to.memory, to.device.get(), from.memory, from.device.get(),
                                        n * sizeof(unsigned), to.stream.get()));
    }
    cuda::timed_event stop = to.stream.record_timed_event();
    cuda::launch(to.stream, config, arrive{}, words(to));
    return std::pair{std::move(start), std::move(stop)};
  };
  std::vector<std::pair<cuda::timed_event, cuda::timed_event>> outward;
  for (unsigned trip = 0; trip < round_trips; ++trip) {
    outward.push_back(hop(a, b));
    hop(b, a);
  }

  const auto after = [data](unsigned hops) {
    return [=](std::size_t i) {
      unsigned x = data(i);
      for (unsigned done = 0; done < hops; ++done) {
        x = scramble(x, i);
      }
      return x;
    };
  };
  run.expect_data("the last arrival back home", sample::read_back(a.stream, guarded(a)), n,
                  after(2 * round_trips), poison);
  run.expect_data("the last arrival abroad", sample::read_back(b.stream, guarded(b)), n,
                  after((2 * round_trips) - 1), poison);

  std::vector<double> seconds;
  for (const auto& [start, stop] : std::span{outward}.subspan(1)) {
    seconds.push_back(static_cast<double>((stop - start).count()) / 1e9);
  }
  return sample::gb_per_second(n * sizeof(unsigned), sample::median(seconds));
}

auto allocate_plain(cuda::device_ref device, std::size_t count) {
  unsigned* memory = nullptr;
  sample::check(cudaSetDevice(device.get()));
  sample::check(cudaMalloc(&memory, count * sizeof(unsigned)));
  return std::unique_ptr<unsigned, decltype(&cudaFree)>{memory, cudaFree};
}

// Lets `from` reach the plain allocations of `to`. Some systems allow only eight peers at a time.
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

void copy_between(const sample::context& run, cuda::device_ref a, cuda::device_ref b, std::size_t n,
                  unsigned number) {
  // Pools of our own: before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  cuda::device_memory_pool pool_a{a};
  cuda::device_memory_pool pool_b{b};
  const cuda::stream at_a{a};
  const cuda::stream at_b{b};
  // Recycled memory may hold an earlier pair's poison, which would hide a lost fill.
  const auto poison = static_cast<std::uint8_t>(sample::poison + (number % 64));
  const auto report = [&](const char* kind, double rate) {
    run.metric(sample::format("{}_{}_to_{}", kind, a.get(), b.get()), rate, "GB/s",
               sample::better::higher);
  };

  run.step("1. GPU {} and GPU {}: grant access where the hardware allows it", a.get(), b.get());
  std::list<peer_access> grants;
  for (const auto& [from, to, pool] : {std::tuple{a, b, &pool_b}, std::tuple{b, a, &pool_a}}) {
    if (from.has_peer_access_to(to)) {
      pool->enable_access_from(from); // pools and plain allocations are granted separately
      grants.emplace_back(from, to);
    } else {
      run.note("GPU {} cannot access GPU {}, so copies may be staged", from.get(), to.get());
    }
  }
  run.suspect_peer_link(!grants.empty());

  run.step("2. GPU {} and GPU {}: ping-pong in pool memory", a.get(), b.get());
  auto pooled_a =
      cuda::make_buffer<unsigned>(at_a, pool_a.as_ref(), n + sample::guard, cuda::no_init);
  auto pooled_b =
      cuda::make_buffer<unsigned>(at_b, pool_b.as_ref(), n + sample::guard, cuda::no_init);
  report("pool", ping_pong(run, {a, at_a, pooled_a.data()}, {b, at_b, pooled_b.data()}, n,
                           run.pattern(2ULL * number), poison));

  run.step("3. GPU {} and GPU {}: ping-pong in plain allocations", a.get(), b.get());
  const auto plain_a = allocate_plain(a, n + sample::guard);
  const auto plain_b = allocate_plain(b, n + sample::guard);
  report("plain", ping_pong(run, {a, at_a, plain_a.get()}, {b, at_b, plain_b.get()}, n,
                            run.pattern((2ULL * number) + 1), poison));
}

void peer_copy(const sample::context& run) {
  run.require(cuda::devices.size() >= 2, "two GPUs", "one");
  for (const cuda::device_ref device : cuda::devices) {
    run.require(device.attribute(cuda::device_attributes::memory_pools_supported),
                "memory pools on every GPU", "a GPU without them");
  }
  const std::size_t n = run.elements<unsigned>(
      {.device = 2, .host = 1, .on_every_device = true, .default_bytes = 16'000'012});

  unsigned number = 0;
  for (const cuda::device_ref a : cuda::devices) {
    for (const cuda::device_ref b : cuda::devices) {
      if (a != b) {
        copy_between(run, a, b, n, number++);
      }
    }
  }
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, peer_copy);
}
