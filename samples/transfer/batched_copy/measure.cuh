// Makes the scattered pieces, and times ways of packing them. Each repeat has a destination of its
// own, so that every one is proved.
#pragma once

#include <sample/core_tour.hpp>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/memory_pool>

#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace measure {

class scattered {
public:
  using words = cuda::std::span<unsigned>;
  using method = void (*)(cuda::stream_ref stream, cuda::std::span<const words> from, unsigned* to);

  /// n words, in pieces with gaps between them. The last piece may be shorter.
  scattered(const sample::context& run, cuda::stream_ref stream,
            cuda::pinned_memory_pool_ref pinned, cuda::device_memory_pool_ref pool, std::size_t n,
            std::size_t piece_words)
      : run_{run}, stream_{stream}, n_{n}, count_{cuda::ceil_div(n, piece_words)},
        stride_{(count_ + 1) * piece_words},
        memory_{stream, pinned, 2 * count_ * piece_words, cuda::no_init},
        table_{stream, pinned, count_, cuda::no_init},
        packed_{stream, pool, sample::timing_calls * stride_, cuda::no_init} {
    stream.sync();
    const sample::pattern data = run.pattern(0);
    std::vector<std::size_t> slots(count_);
    std::iota(slots.begin(), slots.end(), 0);
    std::ranges::shuffle(slots, std::mt19937{data(0)});
    for (std::size_t i = 0; i < count_; ++i) {
      const std::size_t first = i * piece_words;
      const words piece{memory_.data() + (2 * slots[i] * piece_words),
                        std::min(piece_words, n - first)};
      std::ranges::generate(piece, [&, at = first]() mutable { return data(at++); });
      table_.data()[i] = piece;
    }
    run.note("{} pieces", count_);
  }

  /// Records the time for each piece as `metric`, and returns the times of the repeats.
  std::vector<double> pack(const std::string& metric, method way) {
    const std::uint8_t poison = sample::fresh_poison();
    cuda::fill_bytes(stream_, packed_, poison);
    unsigned* to = packed_.data();
    auto seconds = sample::time_calls_on_tour([&] {
      way(stream_, table_, std::exchange(to, to + stride_));
      stream_.sync();
    });
    for (unsigned* from = packed_.data(); from != to; from += stride_) {
      run_.expect_data("a repeat", sample::read_back(stream_, words{from, stride_}), n_,
                       run_.pattern(0), poison);
    }
    run_.latency(metric, count_, seconds);
    return seconds;
  }

private:
  template <class T>
  using pinned_buffer = cuda::buffer<T, cuda::mr::host_accessible, cuda::mr::device_accessible>;

  sample::context run_;
  cuda::stream_ref stream_;
  std::size_t n_;
  std::size_t count_;
  std::size_t stride_; // one repeat's destination, with a guard
  pinned_buffer<unsigned> memory_;
  pinned_buffer<words> table_;
  cuda::device_buffer<unsigned> packed_;
};

} // namespace measure
