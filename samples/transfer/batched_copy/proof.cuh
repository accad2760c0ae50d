#pragma once

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/memory_pool>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace proof {

/// n words of pinned memory, in pieces that are out of order and have gaps between them. The last
/// piece may be shorter.
class scattered {
public:
  using words = cuda::std::span<unsigned>;

  scattered(const sample::context& run, cuda::stream_ref stream,
            cuda::pinned_memory_pool_ref pinned, std::size_t n, std::size_t piece_words)
      : data{run.pattern(0)}, table_{stream, pinned, cuda::ceil_div(n, piece_words), cuda::no_init},
        memory_{stream, pinned, 2 * table_.size() * piece_words, cuda::no_init} {
    stream.sync();
    std::vector<std::size_t> slots(table_.size());
    std::iota(slots.begin(), slots.end(), 0);
    std::ranges::shuffle(slots, std::mt19937{data(0)});
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const std::size_t first = i * piece_words;
      const words piece{memory_.data() + (2 * slots[i] * piece_words),
                        std::min(piece_words, n - first)};
      std::ranges::generate(piece, [&, at = first]() mutable { return data(at++); });
      table_.data()[i] = piece;
    }
    run.note("{} pieces", slots.size());
  }

  [[nodiscard]] cuda::std::span<const words> pieces() const { return table_; }

  sample::pattern data; // what they hold, in order

private:
  template <class T>
  using pinned_buffer = cuda::buffer<T, cuda::mr::host_accessible, cuda::mr::device_accessible>;

  pinned_buffer<words> table_;
  pinned_buffer<unsigned> memory_;
};

} // namespace proof
