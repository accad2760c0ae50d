// Times copies between two GPUs. The data bounces between them and is scrambled at each arrival, so
// the last comparison proves every hop.
#pragma once

#include <sample/sample.cuh>
#include <sample/stopwatch.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/memory_pool>
#include <cuda/std/bit>

#include <array>
#include <string>
#include <vector>

namespace measure {

using words = cuda::std::span<unsigned>;

inline constexpr unsigned hops = 2 * sample::timing_calls;

// The index and the rotation keep a fault that repeats on every hop from cancelling itself.
__host__ __device__ inline unsigned scramble(unsigned x, std::size_t i, unsigned times = 1) {
  for (unsigned done = 0; done < times; ++done) {
    x = cuda::std::rotl(x, 7) + static_cast<unsigned>(i);
  }
  return x;
}

struct arrive {
  __device__ void operator()(words data) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size()) {
      data[i] = scramble(data[i], i);
    }
  }
};

struct side {
  int ordinal;
  cuda::stream_ref stream;
  words memory; // a lane for each payload: n elements, and then a guard

  [[nodiscard]] words lane(unsigned number) const {
    return memory.subspan(number * memory.size() / 2, memory.size() / 2);
  }
};

class ping_pong {
public:
  ping_pong(const sample::context& run, std::array<side, 2> gpus, bool direct, std::size_t n)
      : run_{run}, gpus_{gpus}, direct_{direct}, n_{n} {}

  /// Payload 0 starts on the first GPU. With two, payload 1 starts on the second, and they cross.
  [[nodiscard]] std::vector<double> play(unsigned payloads) const {
    const auto config = sample::distribute<256>(n_);
    const std::uint8_t poison = sample::fresh_poison();
    for (const side& at : gpus_) {
      run_.expect_on_device("a buffer", at.memory.data(), at.ordinal);
      const sample::current_device scope{at.ordinal}; // fill_bytes does not choose one by itself
      cuda::fill_bytes(at.stream, at.memory, poison);
    }
    for (unsigned lane = 0; lane < payloads; ++lane) {
      cuda::launch(gpus_[lane].stream, config, sample::write_pattern{}, data(poison, lane),
                   gpus_[lane].lane(lane).first(n_));
    }

    std::array<sample::stopwatch, 2> arrivals;
    for (unsigned hop = 0; hop < hops; ++hop) {
      const auto to = [hop](unsigned lane) { return (hop + lane + 1) % 2; };
      for (unsigned lane = 0; lane < payloads; ++lane) {
        gpus_[to(lane)].stream.wait(gpus_[1 - to(lane)].stream);
      }
      for (unsigned lane = 0; lane < payloads; ++lane) {
        const side& here = gpus_[to(lane)];
        arrivals[to(lane)].lap(here.stream, [&] { copy(gpus_[1 - to(lane)], here, lane); });
        cuda::launch(here.stream, config, arrive{}, here.lane(lane).first(n_));
      }
    }

    for (unsigned lane = 0; lane < payloads; ++lane) {
      for (const unsigned done : {hops, hops - 1}) {
        const side& at = gpus_[(done + lane) % 2];
        const auto expected = [done, first = data(poison, lane)](std::size_t i) {
          return scramble(first(i), i, done);
        };
        run_.expect_data(sample::format("the last arrival on GPU {}", at.ordinal),
                         sample::read_back(at.stream, at.lane(lane)), n_, expected, poison);
      }
    }
    return payloads == 1 ? arrivals[1].seconds() : sample::slower_of(arrivals[0], arrivals[1]);
  }

private:
  // No other game, pair or lesson has the same.
  [[nodiscard]] sample::pattern data(std::uint8_t poison, unsigned lane) const {
    const std::uint64_t pair = (gpus_[0].ordinal * cuda::devices.size()) + gpus_[1].ordinal;
    return run_.pattern((std::uint64_t{poison} << 48U) + (std::uint64_t{lane + 1} << 32U) + pair);
  }

  void copy(const side& from, const side& to, unsigned lane) const {
    if (direct_) {
      cuda::copy_bytes(to.stream, from.lane(lane).first(n_), to.lane(lane),
                       {.src_access_order = cuda::source_access_order::stream});
    } else {
      sample::check(cudaMemcpyPeerAsync(to.lane(lane).data(), to.ordinal, from.lane(lane).data(),
                                        from.ordinal, n_ * sizeof(unsigned), to.stream.get()));
    }
  }

  sample::context run_;
  std::array<side, 2> gpus_;
  bool direct_;
  std::size_t n_;
};

inline auto allocate_plain(cuda::device_ref device, std::size_t count) {
  const sample::current_device scope{device};
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), count * sizeof(unsigned)));
  return memory;
}

// Plain allocations are granted apart from pools. Some systems allow only eight peers at a time.
template <class Work>
void with_peer_access(cuda::device_ref from, cuda::device_ref to, const Work& work) {
  const sample::current_device scope{from};
  sample::check(cudaDeviceEnablePeerAccess(to.get(), 0));
  const sample::finally revoke{[&] { cudaDeviceDisablePeerAccess(to.get()); }};
  work();
}

struct end {
  cuda::stream_ref stream;
  cuda::device_memory_pool_ref pool;
};

/// With `direct`, each GPU can reach the other's pool already.
inline void link(const sample::context& run, end first, end second, bool direct, std::size_t n) {
  const int a = first.stream.device().get();
  const int b = second.stream.device().get();
  const std::size_t count = 2 * cuda::round_up(n + sample::guard, 128); // both lanes are aligned
  const auto time = [&](const std::string& kind, unsigned* on_a, unsigned* on_b) {
    const sample::wait_on_throw waiting{first.stream, second.stream};
    const ping_pong game{
        run,
        {side{a, first.stream, {on_a, count}}, side{b, second.stream, {on_b, count}}},
        direct,
        n};
    const std::string name = sample::format("{}_{}_to_{}", kind, a, b);
    sample::link_rate(run, name, {kind, a, b}, n * sizeof(unsigned), game.play(1));
    if (a < b) {
      sample::link_rate(run, name + "_two_way", {kind + "_two_way", a, b, true},
                        2 * n * sizeof(unsigned), game.play(2));
    }
  };

  auto pooled_a = cuda::make_buffer<unsigned>(first.stream, first.pool, count, cuda::no_init);
  auto pooled_b = cuda::make_buffer<unsigned>(second.stream, second.pool, count, cuda::no_init);
  time("pool", pooled_a.data(), pooled_b.data());

  const auto plain_a = allocate_plain(a, count);
  const auto plain_b = allocate_plain(b, count);
  const auto time_plain = [&] { time("plain", plain_a.get(), plain_b.get()); };
  if (direct) {
    with_peer_access(a, b, [&] { with_peer_access(b, a, time_plain); });
  } else {
    time_plain();
  }
}

} // namespace measure
