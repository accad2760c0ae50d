// An array whose running sums are exact in any order.
#pragma once

#include <bench/numbers.cuh>

namespace proof {

class numbers {
public:
  /// They start `shift` elements into their buffer, and so do their sums.
  numbers(const sample::context& run, std::size_t count, std::size_t shift)
      : run_{run}, values_{run.pattern(shift), 8}, shift_{shift}, sums_(count),
        in_{stream_, pool_.as_ref(), count + shift, values_} {
    float sum = 0;
    std::ranges::generate(sums_, [&, i = shift]() mutable { return sum += values_(i++); });
  }

  void expect(const auto& scan) const {
    auto memory = cuda::make_buffer<float>(stream_, pool_.as_ref(),
                                           shift_ + sums_.size() + sample::guard, cuda::no_init);
    const sample::guarded out{run_, stream_, cuda::std::span{memory}.subspan(shift_)};
    const sample::output<float> scratch{run_, stream_, pool_.as_ref(), sums_.size() + 4};
    scan(stream_, in_.span().subspan(shift_), out.data(), scratch.data());
    out.expect("the running sums", sample::pure{[&](std::size_t i) { return sums_[i]; }});
    scratch.expect_guard("the guard of the scratch");
  }

private:
  sample::context run_;
  bench::whole_numbers values_;
  std::size_t shift_;
  std::vector<float> sums_;
  mutable cuda::device_memory_pool pool_{cuda::devices[run_.device()]};
  cuda::stream stream_{cuda::devices[run_.device()]};
  bench::input<float> in_;
};

} // namespace proof
