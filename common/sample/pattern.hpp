// Test data that a lost, short, stale or misplaced transfer cannot imitate.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sample {

/// Every destination is filled with this byte before it is written.
inline constexpr std::uint8_t poison = 0xA5;

/// Four bytes of it.
inline constexpr unsigned poison_word = poison * 0x01010101U;

/// `poison` at first, and then each time another byte: recycled memory may hold an earlier poison,
/// which would hide a fill that was lost.
std::uint8_t fresh_poison();

/// Destinations have this many spare elements at the end, which must still be poison afterwards.
inline constexpr std::size_t guard = 256;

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

  void write_to(unsigned* words, std::size_t count) const;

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

} // namespace sample
