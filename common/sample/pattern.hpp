// Test data that a lost, short, stale or misplaced transfer cannot imitate, and its comparison.
#pragma once

#include <sample/format.hpp>

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

namespace sample {

/// Every destination is filled with this byte before it is written.
inline constexpr std::uint8_t poison = 0xA5;
inline constexpr unsigned poison_word = poison * 0x01010101U;

/// `poison` at first, and then each time another byte: recycled memory may hold an earlier poison,
/// which would hide a fill that was lost.
inline std::uint8_t fresh_poison() {
  static std::atomic<unsigned> given = 0;
  return static_cast<std::uint8_t>(poison + (given++ % 61)); // a prime, unlike a loop's period
}

/// Destinations have this many spare elements at the end, which must still be poison afterwards.
inline constexpr std::size_t guard = 256;

/// The runner's way to call work(first, end), on several threads, for ranges that cover a count.
using share = std::function<void(std::size_t first, std::size_t end)>;
inline void (*in_shares)(std::size_t count, const share& work) = nullptr;

/// A pure function from an index to a word, the same on the host and in a kernel.
class pattern {
public:
  __host__ __device__ constexpr pattern(std::uint64_t seed, std::uint64_t round,
                                        std::uint64_t buffer)
      : key_{mix(mix(mix(seed) + round) + buffer)} {}

  /// Never zero and never poison, so that even one unwritten element shows.
  __host__ __device__ constexpr unsigned operator()(std::size_t index) const {
    const auto word = static_cast<unsigned>(mix(key_ + index));
    return word == 0 || word == poison_word ? 1 : word;
  }

  /// The first `count` words.
  [[nodiscard]] std::vector<unsigned> take(std::size_t count) const {
    std::vector<unsigned> words(count);
    write_to(words.data(), count);
    return words;
  }

  void write_to(unsigned* words, std::size_t count) const {
    const auto some = [data = *this, words](std::size_t first, std::size_t end) {
      std::generate(words + first, words + end, [&] { return data(first++); });
    };
    in_shares ? in_shares(count, some) : some(0, count);
  }

private:
  // The SplitMix64 generator: every bit of the result depends on every bit of x.
  __host__ __device__ static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x + 1) * 0x9E3779B97F4A7C15U;
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31U);
  }

  std::uint64_t key_;
};

struct difference {
  std::size_t index = SIZE_MAX; // of the first wrong element
  std::string expected{};
  std::string actual{};
  std::size_t count{}; // of wrong elements
};

/// Says that several threads may call a function from an index to a value, as they may a pattern.
template <class Function>
struct pure : Function {
  static constexpr bool is_pure = true;
};
template <class Function>
pure(Function) -> pure<Function>;

/// Compares actual[i] with expected(i) for every i below `count`. It uses ==, which NaN fails.
template <class T, class Expected>
difference compare(const T* actual, std::size_t count, const Expected& expected) {
  difference all;
  std::mutex merging;
  const auto some = [&](std::size_t first, std::size_t end) {
    difference found;
    for (std::size_t i = first; i < end; ++i) {
      // A copy is shown, since data that came late may be right by then.
      if (const T seen = actual[i]; !(seen == expected(i)) && found.count++ == 0) {
        found = {i, show(expected(i)), show(seen), 1};
      }
    }
    const std::scoped_lock lock{merging};
    found.count = all.count += found.count;
    all = found.index < all.index ? found : all;
  };
  constexpr bool shared = std::is_same_v<Expected, pattern> || requires { expected.is_pure; };
  shared&& in_shares ? in_shares(count, some) : some(0, count);
  return all;
}

} // namespace sample
