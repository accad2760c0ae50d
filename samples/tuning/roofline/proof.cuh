// Whole numbers for the kernel to count from.
#pragma once

#include <bench/numbers.cuh>

namespace proof {

template <class Job>
class counters {
public:
  counters(const sample::context& run, std::size_t fours) : run_{run}, fours_{fours} {}

  Job how{};

  void expect(const auto& launch) const {
    const sample::output<float> out{run_, stream_, pool_.as_ref(), 4 * fours_};
    launch(stream_, how, reinterpret_cast<const float4*>(in_.data()),
           reinterpret_cast<float4*>(out.data()), fours_);
    out.expect("the counts", sample::pure{[&](std::size_t i) {
                 const bool up = i / 4 % how.threads / how.alike % 2 == 0;
                 return start_(i) + (static_cast<float>(how.steps) * (up ? 1.F : -1.F));
               }});
  }

private:
  sample::context run_;
  std::size_t fours_;
  bench::whole_numbers start_{run_.pattern(fours_), 1'000'000};
  mutable cuda::device_memory_pool pool_{cuda::devices[run_.device()]};
  cuda::stream stream_{cuda::devices[run_.device()]};
  bench::input<float> in_{stream_, pool_.as_ref(), 4 * fours_, start_};
};

} // namespace proof
