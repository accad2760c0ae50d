// Times copies between two GPUs. The data bounces between them and is scrambled at each arrival, so
// the last comparison proves every hop.
#include "main.cu"

#include <bench/bench.cuh>

#include <cuda/cmath>
#include <cuda/std/bit>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

using words = cuda::std::span<unsigned>;

constexpr unsigned hops = 2 * bench::laps;

// The index and the rotation keep a fault that repeats on every hop from cancelling itself.
__host__ __device__ unsigned scramble(unsigned x, std::size_t i, unsigned times = 1) {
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
      bench::expect_on_gpu(run_, "a buffer", at.memory.data(), at.ordinal);
      const sample::current_device scope{at.ordinal}; // fill_bytes does not choose one by itself
      cuda::fill_bytes(at.stream, at.memory, poison);
    }
    for (unsigned lane = 0; lane < payloads; ++lane) {
      cuda::launch(gpus_[lane].stream, config, sample::write_pattern{}, data(poison, lane),
                   gpus_[lane].lane(lane).first(n_));
    }

    std::array<bench::gpu_timer, 2> arrivals;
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
    // A lap lasts until the slower is done. Adding two rates would flatter a link that takes turns.
    std::vector<double> seconds = arrivals[1].seconds();
    if (payloads == 2) {
      std::ranges::transform(seconds, arrivals[0].seconds(), seconds.begin(), std::ranges::max);
    }
    return seconds;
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

auto allocate_plain(cuda::device_ref device, std::size_t count) {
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

struct link_end {
  cuda::stream_ref stream;
  cuda::device_memory_pool_ref pool;
};

/// With `direct`, each GPU can reach the other's pool already.
void time_link(const sample::context& run, link_end first, link_end second, bool direct,
               std::size_t n) {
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
    bench::report(run, bench::kind::link_rate, name,
                  {.values = game.play(1), .amount = n * sizeof(unsigned), .link = {{kind, a, b}}});
    if (a < b) {
      bench::report(run, bench::kind::link_rate, name + "_two_way",
                    {.values = game.play(2),
                     .amount = 2 * n * sizeof(unsigned),
                     .link = {{kind + "_two_way", a, b, true}}});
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

void measure(const sample::context& run) {
  const std::size_t n =
      run.elements<unsigned>({.device = 5, .host = 1, .default_bytes = 16'000'012});
  for (const auto& [from, to] : bench::gpu_pairs(run)) {
    run.step("4. GPU {} to GPU {}: time a ping-pong, in pool memory and in plain allocations",
             from.get(), to.get());
    cuda::device_memory_pool from_pool{from};
    cuda::device_memory_pool to_pool{to};
    const cuda::stream sender{from};
    const cuda::stream receiver{to};
    const bool direct = from.has_peer_access_to(to) && to.has_peer_access_to(from);
    run.harness.suspect_peer_link = direct;
    if (direct) {
      from_pool.enable_access_from(to);
      to_pool.enable_access_from(from);
    }
    time_link(run, {sender, from_pool.as_ref()}, {receiver, to_pool.as_ref()}, direct, n);
    if (direct) {
      from_pool.disable_access_from(to);
      to_pool.disable_access_from(from);
    }
  }
}

const bench::benchmark registered{measure};
