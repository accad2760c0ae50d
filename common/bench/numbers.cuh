// Inputs and checks for kernels that compute with floats.
#pragma once

#include <sample/sample.cuh>

#include <cuda/std/limits>

#include <cmath>

namespace bench {

/// Random whole numbers from -limit to limit, but never 0. A float holds each whole number up to
/// 2^24, so their sums and products are exact in any order, and can be compared bit for bit.
struct whole_numbers {
  sample::pattern data;
  unsigned limit;

  __host__ __device__ float operator()(std::size_t index) const {
    const unsigned word = data(index);
    const auto size = static_cast<float>(1 + (word / 2 % limit));
    return word % 2 == 0 ? size : -size;
  }
};

inline constexpr float not_a_number = cuda::std::numeric_limits<float>::quiet_NaN();

struct tabulate {
  template <class T, class Values>
  __device__ void operator()(T* out, std::size_t count, Values values) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < count + sample::guard) {
      out[i] = static_cast<T>(i < count ? values(i) : not_a_number);
    }
  }
};

/// values(0), values(1) and so on, in device memory. NaNs follow them, which spoil any result that
/// reads too far.
template <class T>
class input {
public:
  input(cuda::stream_ref stream, cuda::device_memory_pool_ref pool, std::size_t count,
        const auto& values)
      : buffer_{stream, pool, count + sample::guard, cuda::no_init} {
    cuda::launch(stream, sample::distribute<256>(buffer_.size()), tabulate{}, buffer_.data(), count,
                 values);
  }

  [[nodiscard]] const T* data() const { return buffer_.data(); }
  [[nodiscard]] cuda::std::span<const T> span() const {
    return {data(), buffer_.size() - sample::guard};
  }

private:
  cuda::device_buffer<T> buffer_;
};

struct estimate {
  double value;
  double bound; // how far rounding can take a right result from it
};

/// For results that cannot be exact. Several threads call expected(index), which gives an estimate.
/// `decode` gives the float that an element stands for.
template <class T, class Decode = std::identity>
void expect_near(const sample::context& run, std::string_view what, const sample::guarded<T>& out,
                 const auto& expected, Decode decode = {}) {
  const std::vector<T> got = out.download();
  const std::size_t count = out.span().size();
  std::vector<float> seen(count);
  std::transform(got.begin(), got.end() - sample::guard, seen.begin(), decode);
  run.expect_data(what, seen, count, sample::pure{[&](std::size_t i) {
                    const auto [value, bound] = expected(i);
                    return std::abs(seen[i] - value) <= bound ? seen[i] : static_cast<float>(value);
                  }});
  run.expect_poison("its guard", std::span{got}.subspan(count), out.fill);
  // The bound would forgive a low bit that changed on the way here.
  out.expect("a second download", sample::pure{[&](std::size_t i) { return got[i]; }});
}

/// Calls work(first, end) for ranges that cover `count`, on several threads under the runner.
/// `cost` is about how many simple steps each one takes.
inline void in_parallel(std::size_t count, std::size_t cost, const sample::share& work) {
  const auto some = [&](std::size_t first, std::size_t end) {
    work(cuda::ceil_div(first, cost), cuda::ceil_div(end, cost));
  };
  sample::in_shares != nullptr ? sample::in_shares(count * cost, some) : work(0, count);
}

} // namespace bench
