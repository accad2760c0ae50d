#include <bench/host_timer.hpp>
#include <core/statistics.hpp>
#include <runner/shares.hpp>
#include <sample/pattern.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <set>
#include <thread>
#include <vector>

TEST_CASE("a pattern depends on its seed, round and buffer, and on nothing else") {
  const auto words = sample::pattern{1, 2, 3}.take(1000);
  CHECK(words == sample::pattern{1, 2, 3}.take(1000));
  for (const sample::pattern other : {sample::pattern{2, 2, 3}, sample::pattern{1, 3, 3},
                                      sample::pattern{1, 2, 4}, sample::pattern{1, 3, 2}}) {
    const auto found = sample::compare(words.data(), words.size(), other);
    CHECK(found.count == words.size());
  }
}

TEST_CASE("a pattern has no short period, and none at 2^32") {
  const sample::pattern data{0, 0, 0};
  const auto words = data.take(100'000);
  CHECK(std::set(words.begin(), words.end()).size() > 99'990);
  CHECK(data(5) != data(5 + (1ULL << 32U)));
}

TEST_CASE("compare gives the first wrong index, both values and the count") {
  const std::vector<unsigned> actual{0, 1, 0xBAD, 3, 0xBAD};
  const auto index = [](std::size_t i) { return static_cast<unsigned>(i); };
  CHECK(sample::compare(actual.data(), 2, index).count == 0);
  const auto found = sample::compare(actual.data(), 5, index);
  CHECK(found.index == 2);
  CHECK(found.expected == "0x00000002");
  CHECK(found.actual == "0x00000bad");
  CHECK(found.count == 2);
}

TEST_CASE("a comparison that is shared among threads misses nothing") {
  sample::in_shares = runner::in_shares;
  constexpr std::size_t count = 9'000'001;
  const sample::pattern data{1, 2, 3};
  std::vector<unsigned> words = data.take(count);
  CHECK(sample::compare(words.data(), count, data).count == 0);
  words.back() = 0;
  CHECK(sample::compare(words.data(), count, data).index == count - 1);
  std::fill(words.begin() + 5, words.end(), 0);
  const auto found = sample::compare(words.data(), count, data);
  CHECK(found.index == 5);
  CHECK(found.count == count - 5);
}

TEST_CASE("NaN equals nothing, itself included") {
  const float nan = std::nanf("");
  CHECK(sample::compare(&nan, 1, [](std::size_t) { return 1.0F; }).count == 1);
  CHECK(sample::compare(&nan, 1, [&](std::size_t) { return nan; }).count == 1);
}

TEST_CASE("format fills each pair of braces once, and a value stays text") {
  CHECK(sample::format("{} and {}.", "{}", 7) == "{} and 7.");
  CHECK(sample::format("{} {} {}", std::uint8_t{3}, true, 0.1F) == "3 true 0.1");
  CHECK(sample::format("{}", std::nextafter(1.0F, 2.0F)) == "1.0000001");
}

TEST_CASE("a struct is shown as bytes") {
  struct pair {
    std::uint8_t first, second;
  };
  CHECK(sample::show(pair{1, 0xFE}) == "bytes 01 fe");
}

TEST_CASE("timing leaves out the warm-up and takes the median") {
  CHECK(core::median({9, 1, 2}) == 2);
  CHECK(core::median({4, 1, 9, 2}) == 3);
  CHECK(core::median({1.5e308, 1.5e308}) == 1.5e308); // a result file may hold any number
  CHECK_THROWS(core::median({}));

  // Three slow calls of six: the median is fast only if the first is left out.
  unsigned calls = 0;
  const double seconds = core::median(bench::host_timer{}.repeat(
      [&] { std::this_thread::sleep_for(std::chrono::milliseconds{calls++ < 3 ? 400 : 1}); }));
  CHECK(calls == bench::laps);
  CHECK(seconds >= 0.001);
  CHECK(seconds < 0.2);
}

TEST_CASE("a wrong element is shown as it was, even if the right one arrives later") {
  std::vector<unsigned> words{1, 7};
  const auto found = sample::compare(words.data(), 2, [&](std::size_t i) {
    words[0] = i == 1 ? 7 : words[0];
    return 7U;
  });
  CHECK(found.actual == "0x00000001");
}
