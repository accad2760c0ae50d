// Copies between two GPUs, ordered by making a stream on one wait for a stream on the other.
// With peer access they go directly; without it, the driver stages them through the host.
// A pass proves every hop of a timed ping-pong, for each pair and for both kinds of allocation.
#include <sample/owner.hpp>
#include <sample/sample.cuh>
#include <sample/stopwatch.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/std/bit>

#include <array>
#include <list>
#include <string>
#include <tuple>

namespace {

constexpr unsigned hops = 2 * sample::timing_calls;
constexpr cuda::copy_configuration in_order{.src_access_order = cuda::source_access_order::stream};

// Each arrival changes the data, so that a lost hop cannot hide behind an earlier one. The index
// and the rotation keep a fault that repeats on every hop from cancelling itself.
__host__ __device__ unsigned scramble(unsigned x, std::size_t i, unsigned times = 1) {
  for (unsigned done = 0; done < times; ++done) {
    x = cuda::std::rotl(x, 7) + static_cast<unsigned>(i);
  }
  return x;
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
  cuda::std::span<unsigned> memory; // a lane for each payload: n elements, and then a guard

  [[nodiscard]] cuda::std::span<unsigned> lane(unsigned number) const {
    return memory.subspan(number * memory.size() / 2, memory.size() / 2);
  }
};

void copy(side from, side to, unsigned lane, std::size_t n) {
  if (from.device.has_peer_access_to(to.device) && to.device.has_peer_access_to(from.device)) {
    cuda::copy_bytes(to.stream, from.lane(lane).first(n), to.lane(lane), in_order);
  } else { // only this call can stage pool memory that the other GPU cannot access
    sample::check(cudaMemcpyPeerAsync(to.lane(lane).data(), to.device.get(), from.lane(lane).data(),
                                      from.device.get(), n * sizeof(unsigned), to.stream.get()));
  }
}

// Payload 0 starts on the first GPU. With two, payload 1 starts on the second, and they cross.
void ping_pong(const sample::context& run, const std::string& name, std::array<side, 2> gpus,
               std::size_t n, unsigned payloads, unsigned number) {
  const auto config =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  // Recycled memory may hold an earlier poison, which would hide a lost fill.
  const auto poison = static_cast<std::uint8_t>(sample::poison + (number % 64));
  for (const side at : gpus) {
    run.expect_on_device("a buffer", at.memory.data(), at.device.get());
    sample::check(cudaSetDevice(at.device.get())); // fill_bytes does not choose a device by itself
    cuda::fill_bytes(at.stream, at.memory, poison);
  }
  for (unsigned lane = 0; lane < payloads; ++lane) {
    cuda::launch(gpus[lane].stream, config, sample::write_pattern{},
                 run.pattern((2 * number) + lane), gpus[lane].lane(lane).first(n));
  }

  std::array<sample::stopwatch, 2> arrivals;
  for (unsigned hop = 0; hop < hops; ++hop) {
    const auto to = [hop](unsigned lane) { return (hop + lane + 1) % 2; };
    for (unsigned lane = 0; lane < payloads; ++lane) {
      // This works across devices, and the host does not block.
      gpus[to(lane)].stream.wait(gpus[1 - to(lane)].stream);
    }
    for (unsigned lane = 0; lane < payloads; ++lane) {
      const side here = gpus[to(lane)];
      arrivals[to(lane)].lap(here.stream, [&] { copy(gpus[1 - to(lane)], here, lane, n); });
      cuda::launch(here.stream, config, arrive{}, here.lane(lane).first(n));
    }
  }

  for (unsigned lane = 0; lane < payloads; ++lane) {
    for (const unsigned done : {hops, hops - 1}) {
      const side at = gpus[(done + lane) % 2];
      const auto expected = [&, data = run.pattern((2 * number) + lane)](std::size_t i) {
        return scramble(data(i), i, done);
      };
      run.expect_data(sample::format("the last arrival on GPU {}", at.device.get()),
                      sample::read_back(at.stream, at.lane(lane)), n, expected, poison);
    }
  }
  run.rate(name, payloads * n * sizeof(unsigned),
           payloads == 1 ? arrivals[1].seconds() : sample::slower_of(arrivals[0], arrivals[1]));
}

auto allocate_plain(cuda::device_ref device, std::size_t count) {
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaSetDevice(device.get()));
  sample::check(cudaMalloc(memory.put(), count * sizeof(unsigned)));
  return memory;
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
  const std::size_t count = 2 * cuda::round_up(n + sample::guard, 128); // both lanes are aligned
  const auto measure = [&](const char* kind, unsigned* on_a, unsigned* on_b, unsigned first) {
    const std::array gpus{side{a, at_a, {on_a, count}}, side{b, at_b, {on_b, count}}};
    const std::string name = sample::format("{}_{}_to_{}", kind, a.get(), b.get());
    ping_pong(run, name, gpus, n, 1, first);
    if (a.get() < b.get()) {
      ping_pong(run, name + "_two_way", gpus, n, 2, first + 1);
    }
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
  auto pooled_a = cuda::make_buffer<unsigned>(at_a, pool_a.as_ref(), count, cuda::no_init);
  auto pooled_b = cuda::make_buffer<unsigned>(at_b, pool_b.as_ref(), count, cuda::no_init);
  measure("pool", pooled_a.data(), pooled_b.data(), 4 * number);

  run.step("3. GPU {} and GPU {}: ping-pong in plain allocations", a.get(), b.get());
  const auto plain_a = allocate_plain(a, count);
  const auto plain_b = allocate_plain(b, count);
  measure("plain", plain_a.get(), plain_b.get(), (4 * number) + 2);
}

void peer_copy(const sample::context& run) {
  run.require(cuda::devices.size() >= 2, "two GPUs", "one");
  for (const cuda::device_ref device : cuda::devices) {
    run.require(device.attribute(cuda::device_attributes::memory_pools_supported),
                "memory pools on every GPU", "a GPU without them");
  }
  const std::size_t n = run.elements<unsigned>(
      {.device = 4, .host = 1, .on_every_device = true, .default_bytes = 16'000'012});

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
