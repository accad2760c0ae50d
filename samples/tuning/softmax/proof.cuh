// Rows that tempt a softmax to overflow, and their right weights.
#pragma once

#include <bench/numbers.cuh>

namespace proof {

/// A row spans 16, around -300, -150, 0, 150 or 300. A few elements are masked. The last is
/// the greatest, so that it is missed if it is left out.
struct score_at {
  sample::pattern data;
  unsigned length;

  __host__ __device__ float operator()(std::size_t i) const {
    const unsigned word = data(i);
    const bool last = (i + 1) % length == 0;
    if (word % 61 == 0 && !last) {
      return -cuda::std::numeric_limits<float>::infinity();
    }
    return (150 * (static_cast<float>(i / length % 5) - 2)) +
           (last ? 18 : static_cast<float>(word >> 18U) / 1024);
  }
};

template <class Rows>
class scores {
public:
  /// `in_a_row` is how many elements one thread may add up.
  scores(const sample::context& run, std::size_t rows, unsigned length, unsigned in_a_row)
      : run_{run}, in_a_row_{in_a_row}, score_{run.pattern(length), length}, sums_(rows),
        in_{stream_, pool_.as_ref(), rows * length, score_} {
    bench::in_parallel(rows, length, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first * length; i < end * length; ++i) {
        sums_[i / length] += std::exp(double{score_(i)}); // a double has room for e^318
      }
    });
  }

  void expect(const auto& softmax) const {
    const unsigned length = score_.length;
    const sample::output<float> out{run_, stream_, pool_.as_ref(), in_.span().size()};
    softmax(stream_, Rows{in_.data(), out.data(), sums_.size(), length});
    // The differences are exact. Each step of a thread's sum rounds twice, by 2^-24. The rest
    // covers each exp, and the sum across the block.
    const double bound = ((2.0 * in_a_row_) + 128) * 0x1p-24;
    bench::expect_near(run_, sample::format("{} rows of {}", sums_.size(), length), out,
                       [&](std::size_t i) {
                         const double weight = std::exp(double{score_(i)}) / sums_[i / length];
                         return bench::estimate{weight, weight * bound};
                       });
  }

  /// The same bytes, only moved.
  void expect_copy(const auto& copy) const {
    const sample::output<float> out{run_, stream_, pool_.as_ref(), in_.span().size()};
    copy(stream_, in_.span(), out.span());
    out.expect("the copy", sample::pure{score_});
  }

private:
  sample::context run_;
  unsigned in_a_row_;
  score_at score_;
  std::vector<double> sums_;
  mutable cuda::device_memory_pool pool_{cuda::devices[run_.device()]};
  cuda::stream stream_{cuda::devices[run_.device()]};
  bench::input<float> in_;
};

} // namespace proof
