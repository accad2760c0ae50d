#include <runner/shares.hpp>

#include <sample/pattern.hpp>

#include <atomic>

namespace sample {

std::uint8_t fresh_poison() {
  static std::atomic<unsigned> given = 0;
  return static_cast<std::uint8_t>(poison + (given++ % 61)); // a prime, unlike a loop's period
}

void pattern::write_to(unsigned* words, std::size_t count) const {
  in_shares(count, [&](std::size_t first, std::size_t size) {
    for (std::size_t i = first; i < first + size; ++i) {
      words[i] = (*this)(i);
    }
  });
}

} // namespace sample
