// Times the driver's own staging, and then the stager. Each copy lands further along, so none
// overwrites equal data, and one comparison proves them all. The GPU changes the data between the
// two legs, or a download that was lost could deliver what the upload had left in a slot.
#pragma once

#include "stager.cuh"

#include <sample/core_tour.hpp>
#include <sample/sample.cuh>

#include <algorithm>
#include <chrono>
#include <memory>
#include <span>
#include <vector>

namespace measure {

using words = std::span<unsigned>;

inline constexpr std::size_t slide = 1024; // words

struct plan {
  unsigned trips;
  bool on_tour; // each trip is on another core

  [[nodiscard]] constexpr std::size_t room() const { return (slide * trips) + sample::guard; }
};
// A plain copy is as fast as the core that it is on. A staged one needs every core at once, so on a
// busy host few of them run undisturbed.
inline constexpr plan plainly{.trips = sample::timing_calls, .on_tour = true};
inline constexpr plan by_stager{.trips = 30, .on_tour = false};

struct times {
  std::vector<double> up;
  std::vector<double> down;
};

// `host` holds n words at its start. They go up and come back, one slide further along each time.
template <class Upload, class Download>
times round_trips(cuda::stream_ref stream, words host, words gpu, std::size_t n, plan how,
                  Upload upload, Download download) {
  const auto timed = [n](auto copy, words from, words to) {
    const auto start = std::chrono::steady_clock::now();
    copy(std::as_bytes(from.first(n)), std::as_writable_bytes(to.first(n)));
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  };
  times taken;
  sample::core_tour tour;
  for (std::size_t trip = 0; trip < how.trips; ++trip) {
    const std::size_t at = trip * slide;
    const double up = timed(upload, host.subspan(at), gpu.subspan(at));
    cuda::launch(stream, sample::distribute<256>(n), sample::increment{},
                 cuda::std::span{&gpu[at], n});
    stream.sync();
    const double down = timed(download, gpu.subspan(at), host.subspan(at + slide));
    if (trip > 0) { // the first is a warm-up
      taken.up.push_back(up);
      taken.down.push_back(down);
      if (how.on_tour) {
        tour.move_on();
      }
    }
  }
  return taken;
}

inline void both_ways(const sample::context& run, cuda::stream_ref stream,
                      cuda::device_memory_pool_ref pool, stager& ring, std::size_t n) {
  const std::size_t bytes = n * sizeof(unsigned);
  const std::uint8_t poison = sample::fresh_poison();
  const std::size_t most = n + by_stager.room();
  auto gpu_memory = cuda::make_buffer<unsigned>(stream, pool, most, cuda::no_init);
  cuda::fill_bytes(stream, gpu_memory, poison);
  // Not a vector, which would first zero every page on one thread.
  const auto heap = std::make_unique_for_overwrite<unsigned[]>(most);

  const auto time = [&](const char* what, sample::pattern data, plan how, auto upload,
                        auto download) {
    const words host{heap.get(), n + how.room()};
    const words gpu{gpu_memory.data(), host.size()};
    data.write_to(host.data(), n);
    std::ranges::fill(host.subspan(n), sample::poison_word);
    times taken = round_trips(stream, host, gpu, n, how, upload, download);
    const auto expected = [data, how](std::size_t i) { return data(i) + how.trips; };
    run.expect_data(what, host.last(n + sample::guard), n, sample::pure{expected});
    const words after = gpu.last(slide + sample::guard);
    run.expect_poison("the guard on the GPU", sample::read_back(stream, after), poison);
    return taken;
  };
  const auto direct = [&](std::span<const std::byte> from, std::span<std::byte> to) {
    sample::check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDefault, stream.get()));
    stream.sync();
  };

  run.step("3. Time cudaMemcpyAsync at full size");
  const times plain = time("the plain round trips", run.pattern(1), plainly, direct, direct);

  run.step("4. Time the stager");
  const times staged = time(
      "the staged round trips", run.pattern(2), by_stager,
      [&](auto from, auto to) { ring.upload(stream, from, to); },
      [&](auto from, auto to) { ring.download(stream, from, to); });

  sample::duration(run, "plain_upload", plain.up);
  sample::duration(run, "plain_download", plain.down);
  sample::rate_beside(run, "staged_upload", {bytes, staged.up}, plain.up);
  sample::rate_beside(run, "staged_download", {bytes, staged.down}, plain.down);
  run.speedup("speedup", plain.up, staged.up);
  run.speedup("download_speedup", plain.down, staged.down);
}

} // namespace measure
