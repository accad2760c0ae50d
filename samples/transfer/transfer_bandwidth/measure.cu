// The lesson's method at full size, and in every direction. The data bounces between two buffers
// and lands further along each time, so no copy overwrites equal data, and one comparison proves
// them all.
#include "main.cu"

#include <bench/bench.cuh>

#include <cuda/cmath>
#include <cuda/launch>

#include <string>
#include <utility>

using mover = void (*)(cuda::stream_ref stream, words from, words to);

using bench::laps;
constexpr unsigned burst = 16;      // copies to a lap, where one is too short to time
constexpr std::size_t slide = 1024; // words; a whole page, which keeps the alignment
constexpr unsigned hops = 1280;     // the most that there is room for
constexpr std::size_t room = (slide * hops) + sample::guard;

// Other work on the host comes in bursts. A copy of this size fills the bus, and fits between them.
constexpr std::size_t trial_words = (16U << 20U) / sizeof(unsigned);
constexpr unsigned one_way_trials = 160;
// Both ways at once, each stream takes half of that size. With all of it, a load on the host's
// memory that never pauses spoils even the best trial.
constexpr unsigned two_way_trials = 600;
constexpr unsigned two_way_hops = 2; // to a trial, so that its sync counts for little
static_assert(std::max({laps * burst, 2 * one_way_trials, (two_way_hops * two_way_trials) + 2}) <=
              hops);

void by_engine(cuda::stream_ref stream, words from, words to) {
  sample::check(
      cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDefault, stream.get()));
}

// Each thread moves 16 bytes, the widest load and store. Both spans must be aligned for that.
struct copy_kernel {
  __device__ void operator()(words from, words to) const {
    const std::size_t first = 4 * cuda::gpu_thread.rank(cuda::grid);
    if (first + 4 <= from.size()) {
      *reinterpret_cast<uint4*>(&to[first]) = *reinterpret_cast<uint4*>(&from[first]);
    } else {
      for (std::size_t i = first; i < from.size(); ++i) {
        to[i] = from[i];
      }
    }
  }
};

void by_kernel(cuda::stream_ref stream, words from, words to) {
  cuda::launch(stream, sample::distribute<256>(cuda::ceil_div(from.size(), 4)), copy_kernel{}, from,
               to);
}

// Fresh data that starts in `home`, on the GPU, and moves to the other buffer with each hop.
class rally {
public:
  rally(const sample::context& run, cuda::stream_ref stream, words home, words away, std::size_t n,
        unsigned number)
      : stream_{stream}, here_{home}, there_{away}, n_{n}, data_{run.pattern(number)},
        poison_{sample::fresh_poison()} {
    cuda::fill_bytes(stream, home.first(n + room), poison_);
    cuda::fill_bytes(stream, away.first(n + room), poison_);
    cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data_, home.first(n));
  }

  void hop(mover copy, unsigned times = 1) {
    for (unsigned done = 0; done < times; ++done) {
      copy(stream_, here_.subspan(at_, n_), there_.subspan(at_ + slide, n_));
      at_ += slide;
      std::swap(here_, there_);
    }
  }

  // Once it is home again. It overwrites `pinned`.
  void verify(const sample::context& run, const std::string& what, words pinned) const {
    const words away_guard = there_.subspan(at_ - slide + n_, sample::guard);
    run.expect_poison("the other buffer's guard", sample::read_back(stream_, away_guard), poison_);
    const words result = pinned.first(n_ + sample::guard);
    result.back() = 0; // or a download that stops short would find poison already there
    by_engine(stream_, here_.subspan(at_, result.size()), result);
    stream_.sync();
    run.expect_data(what, result, n_, data_, poison_);
  }

private:
  cuda::stream_ref stream_;
  words here_;
  words there_;
  std::size_t n_;
  std::size_t at_ = 0;
  sample::pattern data_;
  std::uint8_t poison_;
};

void report_link(const sample::context& run, const std::string& name, bench::measured full,
                 const bench::measured& trials) {
  full.trials = &trials;
  bench::report(run, bench::kind::link_rate, name, full);
}

void measure(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      run.elements<unsigned>({.device = 2, .host = 2, .default_bytes = (512U << 20U) + 12});
  const bench::plain_pinned_memory pinned{device};
  const bench::plain_memory on_gpu{device};
  const cuda::stream stream{device};
  const cuda::stream other{device};
  auto gpu = cuda::make_buffer<unsigned>(stream, on_gpu, n + room, cuda::no_init);
  auto gpu_2 = cuda::make_buffer<unsigned>(stream, on_gpu, n + room, cuda::no_init);
  auto host = cuda::make_buffer<unsigned>(stream, pinned, n + room, cuda::no_init);
  auto host_2 = cuda::make_buffer<unsigned>(stream, pinned, n + room, cuda::no_init);
  const sample::wait_on_throw waiting{other};
  unsigned rallies = 1; // the lesson has used pattern 0

  const auto down_and_up = [&](mover copy, std::size_t count, unsigned repeats) {
    rally across{run, stream, gpu, host, count, rallies++};
    bench::gpu_timer down;
    bench::gpu_timer up;
    for (unsigned lap = 0; lap < repeats; ++lap) {
      down.lap(stream, [&] { across.hop(copy); });
      up.lap(stream, [&] { across.hop(copy); });
    }
    across.verify(run, "to the host and back", host);
    const std::size_t bytes = count * sizeof(unsigned);
    return std::pair{bench::measured{down.seconds(), bytes}, bench::measured{up.seconds(), bytes}};
  };
  const auto one_way = [&](mover copy, std::size_t count, const std::string& suffix) {
    const auto [down, up] = down_and_up(copy, count, laps);
    const auto [short_down, short_up] =
        down_and_up(copy, std::min(count, trial_words), one_way_trials);
    report_link(run, "device_to_host" + suffix, down, short_down);
    report_link(run, "host_to_device" + suffix, up, short_up);

    rally within{run, stream, gpu, gpu_2, count, rallies++};
    bench::gpu_timer local;
    for (unsigned lap = 0; lap < laps; ++lap) {
      local.lap(stream, [&] { within.hop(copy, burst); });
    }
    within.verify(run, "within the GPU", host);
    bench::report(run, bench::kind::gpu_rate, "device_to_device" + suffix,
                  {local.seconds(), burst * count * sizeof(unsigned)});
  };

  // By the host's clock. An event can queue behind the other stream's copy, and a copy that is
  // timed from there has the bus to itself.
  const auto both_ways = [&](std::size_t count, unsigned times, unsigned repeats) {
    rally first{run, stream, gpu, host, count, rallies++};
    rally second{run, other, gpu_2, host_2, count, rallies++};
    second.hop(by_engine); // one hop ahead, it goes up whenever the first goes down
    const auto hop_both = [&] {
      for (unsigned done = 0; done < times; ++done) {
        first.hop(by_engine);
        second.hop(by_engine);
      }
      stream.sync();
      other.sync();
    };
    const bench::measured both{bench::host_timer{}.repeat(hop_both, repeats),
                               2 * count * times * sizeof(unsigned)};
    second.hop(by_engine);
    first.verify(run, "the first stream's data", host);
    second.verify(run, "the second stream's data", host);
    return both;
  };

  run.step("3. The full benchmark: one way at a time, by the copy engine");
  one_way(by_engine, n, "");

  run.step("4. The same, by a kernel");
  one_way(by_kernel, n, "_kernel");

  run.step("5. Both ways at once, on two streams");
  const bench::measured both = both_ways(n, 1, laps);
  report_link(run, "bidirectional", both,
              both_ways(std::min(n, trial_words / 2), two_way_hops, two_way_trials));

  run.step("6. Latency: copy one word across the bus, and wait for it");
  rally word{run, stream, gpu, host, 1, rallies++};
  const auto waits = bench::host_timer{}.repeat([&] {
    for (unsigned copy = 0; copy < burst; ++copy) {
      word.hop(by_engine);
      stream.sync();
    }
  });
  word.verify(run, "the word", host);
  bench::report(run, bench::kind::latency, "latency", {waits, burst});

  for (std::size_t count = 1024; run.flag("--sweep") && count <= n; count *= 2) {
    run.step("7. Sweep: {} bytes", count * sizeof(unsigned));
    one_way(by_engine, count, sample::format("_at_{}", count * sizeof(unsigned)));
  }
}

const bench::benchmark registered{
    measure, {{"--sweep", "", "Also measure each power of two from 4 KiB up to --size"}}};
