#include "shares.hpp"

#include <sample/pattern.hpp>

namespace sample {

void pattern::write_to(unsigned* words, std::size_t count) const {
  in_shares(count, [&](std::size_t first, std::size_t size) {
    for (std::size_t i = first; i < first + size; ++i) {
      words[i] = (*this)(i);
    }
  });
}

} // namespace sample
