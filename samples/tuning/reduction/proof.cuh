// An array whose sum is exact in any order.
#pragma once

#include <bench/numbers.cuh>

namespace proof {

class numbers {
public:
  /// They start `shift` elements into their buffer.
  numbers(const sample::context& run, std::size_t count, std::size_t shift)
      : run_{run}, values_{run.pattern(shift), 8}, shift_{shift},
        in_{stream_, pool_.as_ref(), count + shift, values_} {
    for (std::size_t i = shift; i < count + shift; ++i) {
      sum_ += values_(i);
    }
  }

  void expect(const auto& sum) const {
    auto memory =
        cuda::make_buffer<float>(stream_, pool_.as_ref(), 1 + sample::guard, cuda::no_init);
    // As a float, the usual poison is so near 0 that a sum could start from it unnoticed.
    const auto large = static_cast<std::uint8_t>(0x50 + (sample::fresh_poison() % 32));
    const sample::guarded out{run_, stream_, memory, large};
    sum(stream_, in_.span().subspan(shift_), out.data());
    out.expect(sample::format("the sum of {}", in_.span().size() - shift_),
               [&](std::size_t) { return static_cast<float>(sum_); });
  }

private:
  sample::context run_;
  bench::whole_numbers values_;
  std::size_t shift_;
  double sum_ = 0;
  mutable cuda::device_memory_pool pool_{cuda::devices[run_.device()]};
  cuda::stream stream_{cuda::devices[run_.device()]};
  bench::input<float> in_;
};

} // namespace proof
