// Times copies between two GPUs. The data bounces between them and is scrambled at each arrival, so
// the last comparison proves every hop.
#include "main.cu"

#include <bench/bench.cuh>

#include <cuda/cmath>
#include <cuda/std/bit>

constexpr unsigned hops = 2 * bench::laps;

// The index and the rotation keep a fault that repeats on every hop from cancelling itself.
__host__ __device__ unsigned scramble(unsigned x, std::size_t i) {
  return cuda::std::rotl(x, 7) + static_cast<unsigned>(i);
}

struct arrive {
  __device__ void operator()(words data) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size()) {
      data[i] = scramble(data[i], i);
    }
  }
};

struct after_hops {
  sample::pattern first;
  unsigned done;

  __host__ __device__ unsigned operator()(std::size_t i) const {
    unsigned x = first(i);
    for (unsigned hop = 0; hop < done; ++hop) {
      x = scramble(x, i);
    }
    return x;
  }
};

// Each payload has a lane of each GPU's memory. The first starts on the first GPU. A second starts
// on the other, and they cross.
std::vector<double> ping_pong(const sample::context& run, std::array<side, 2> gpus,
                              unsigned payloads) {
  const std::size_t length = gpus[0].memory.size() / 2;
  const auto config = sample::distribute<256>(length - sample::guard);
  std::vector<sample::guarded<unsigned>> lanes;
  const auto lane = [&](unsigned payload, unsigned gpu) { return lanes[(2 * payload) + gpu]; };
  const auto data = [&](unsigned payload) { // no other game, pair or lesson has the same
    return run.pattern((static_cast<std::uint64_t>(gpus[0].stream.id()) << 32U) + payloads +
                       payload);
  };
  for (unsigned payload = 0; payload < payloads; ++payload) {
    for (const side& at : gpus) {
      lanes.push_back(bench::on_its_gpu(run, "a buffer", at.stream,
                                        at.memory.subspan(payload * length, length)));
    }
  }
  for (unsigned payload = 0; payload < payloads; ++payload) {
    cuda::launch(gpus[payload].stream, config, sample::write_pattern{}, data(payload),
                 lane(payload, payload).span());
  }

  std::array<bench::gpu_timer, 2> arrivals;
  for (unsigned hop = 0; hop < hops; ++hop) {
    for (unsigned payload = 0; payload < payloads; ++payload) {
      gpus[(hop + payload + 1) % 2].stream.wait(gpus[(hop + payload) % 2].stream);
    }
    for (unsigned payload = 0; payload < payloads; ++payload) {
      const unsigned to = (hop + payload + 1) % 2;
      const side here{gpus[to].stream, lane(payload, to).span()};
      arrivals[to].lap(here.stream,
                       [&] { copy({gpus[1 - to].stream, lane(payload, 1 - to).span()}, here); });
      cuda::launch(here.stream, config, arrive{}, here.memory);
    }
  }

  for (unsigned payload = 0; payload < payloads; ++payload) {
    for (const unsigned done : {hops, hops - 1}) {
      const unsigned at = (done + payload) % 2;
      bench::expect_in_place(run, "the last arrival", gpus[at].stream, lane(payload, at),
                             after_hops{data(payload), done});
    }
  }
  // A lap lasts until the slower is done. Adding two rates would flatter a link that takes turns.
  std::vector<double> seconds = arrivals[1].seconds();
  if (payloads == 2) {
    std::ranges::transform(seconds, arrivals[0].seconds(), seconds.begin(), std::ranges::max);
  }
  return seconds;
}

void time_link(const sample::context& run, const std::string& kind, side first, side second) {
  const int a = first.stream.device().get();
  const int b = second.stream.device().get();
  const std::size_t bytes = ((first.memory.size() / 2) - sample::guard) * sizeof(unsigned);
  const std::string name = sample::format("{}_{}_to_{}", kind, a, b);
  bench::report(
      run, bench::kind::link_rate, name,
      {.values = ping_pong(run, {first, second}, 1), .amount = bytes, .link = {{kind, a, b}}});
  if (a < b) {
    bench::report(run, bench::kind::link_rate, name + "_two_way",
                  {.values = ping_pong(run, {first, second}, 2),
                   .amount = 2 * bytes,
                   .link = {{kind + "_two_way", a, b, true}}});
  }
}

void measure(const sample::context& run) {
  const auto pairs = bench::gpu_pairs(run);
  const auto words_for = bench::words_to_time(run, pairs, 2);
  for (const auto kind : {bench::memory::plain, bench::memory::pool}) {
    const char* name = kind == bench::memory::plain ? "plain" : "pool";
    bench::each_pair(run, pairs, kind, [&](cuda::device_ref from, cuda::device_ref to) {
      run.step("3. Time a ping-pong in {} memory, from GPU {} to GPU {}", name, from.get(),
               to.get());
      const std::size_t lane = cuda::round_up(words_for(from, to) + sample::guard, 128);
      with_sides(kind, from, to, 2 * lane, [&](side a, side b) { time_link(run, name, a, b); });
    });
  }
}

const bench::benchmark registered{measure};
