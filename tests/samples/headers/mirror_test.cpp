#include "mirror_model.hpp"
#include "simulated_streams.hpp"

#include <transfer/mirrored_buffer/basic_mirror.hpp>

#include <doctest/doctest.h>

#include <numeric>

namespace {

struct rig {
  using mirror = basic_mirror<unsigned, simulated::backend>;

  simulated::machine machine;
  std::array<simulated::stream_ref, 2> streams{machine.make_stream(), machine.make_stream()};
  std::size_t wrong = 0;
  std::size_t delays = 0;

  mirror make(unsigned which, std::size_t size) {
    return {{streams.at(which / 2), &machine}, size};
  }

  void update(unsigned which, std::span<unsigned> words, sample::pattern data, unsigned keep) {
    streams.at(which / 2).enqueue([=] {
      for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = (keep * words[i]) + data(i);
      }
    });
  }

  void watch(unsigned which, std::span<const unsigned> words,
             const std::vector<unsigned>& expected) {
    streams.at(which / 2).enqueue(
        [=, this] { wrong += std::ranges::equal(words, expected) ? 0 : 1; });
  }

  // Every stream is already as late as it can be, so one of them races ahead instead.
  void delay(unsigned /*which*/) {
    simulated::stream_ref{&machine.queues[++delays * 7919 % machine.queues.size()]}.sync();
  }

  std::size_t finish() {
    for (simulated::queue& queue : machine.queues) {
      simulated::stream_ref{&queue}.sync();
    }
    return wrong + machine.late_uses;
  }
};

} // namespace

TEST_CASE("mirrors behave as vectors do, and transfer no more than they must") {
  for (std::uint64_t seed = 1; seed <= 1000; ++seed) {
    rig streams;
    REQUIRE(mirror_model{streams, seed}.run(200) == "");
  }
}

TEST_CASE("the counts are the copies that really crossed the bus") {
  rig streams;
  rig::mirror a = streams.make(0, 8);
  rig::mirror b = streams.make(2, 8);
  a.device_read_write();
  b.copy_from(a, 0, 0, 8);
  CHECK(streams.machine.crossings == 1); // the whole copy stayed on the device
  a.host_read_write();
  b.copy_from(a, 1, 2, 3);
  a.copy_from(b, 1, 2, 3);
  CHECK(streams.machine.crossings == 4);
  CHECK(a.transfers().uploads + a.transfers().downloads == 3);
  CHECK(b.transfers().uploads + b.transfers().downloads == 1);
}

TEST_CASE("a bad range or a failed resize loses nothing") {
  rig streams;
  rig::mirror words = streams.make(0, 4);
  const std::span<unsigned> host = words.host_write();
  std::iota(host.begin(), host.end(), 1);
  words.device_read_write();

  CHECK_THROWS_AS(words.copy_from(words, 1, 0, 4), std::out_of_range);
  CHECK_THROWS_AS(words.copy_from(words, 0, 5, 0), std::out_of_range);
  CHECK_THROWS_AS(words.copy_from(words, 2, 2, SIZE_MAX - 1), std::out_of_range);
  CHECK_THROWS_AS(words.copy_from(words, SIZE_MAX, 0, 2), std::out_of_range);
  streams.machine.out_of_memory = true;
  CHECK_THROWS_AS(words.resize(9), std::bad_alloc);
  CHECK(std::ranges::equal(words.host_read(), std::array{1U, 2U, 3U, 4U}));
}
