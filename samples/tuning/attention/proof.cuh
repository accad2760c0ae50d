// Queries, keys and values, and their attention in double precision. Each head is the first with
// its columns, and the order of its queries, rotated by its number. So all differ, and the host
// need work out only one.
#pragma once

#include <bench/numbers.cuh>

#include <cuda_bf16.h>

#include <numeric>

namespace proof {

inline constexpr std::size_t width = 128;

/// From -2 to 2, and exact in BF16.
struct element {
  bench::whole_numbers numbers;
  std::size_t length;
  bool is_query;

  __host__ __device__ float operator()(std::size_t i) const {
    const std::size_t row = ((i / width) + (is_query ? i / width / length : 0)) % length;
    const float value = numbers((row * width) + ((i + (i / width / length)) % width)) / 64;
    // Some queries weigh all keys nearly alike, and others pick out a few.
    return is_query ? value * static_cast<float>(1U << (row % 4 * 2)) / 16 : value;
  }
};

template <class Heads>
class sequences {
public:
  sequences(const sample::context& run, int count, int length)
      : run_{run}, count_{count}, length_(length), first_head_(length_ * width) {
    const std::vector queries = on_host(0);
    const std::vector keys = on_host(1);
    const std::vector values = on_host(2);
    bench::in_parallel(length_, length_ * width, [&](std::size_t first, std::size_t end) {
      for (std::size_t row = first; row < end; ++row) {
        attend(&queries[row * width], keys, values, &first_head_[row * width]);
      }
    });
  }

  /// `work` is also given room for a table of scores, if it takes that.
  void expect(const auto& work) const {
    const sample::output<std::uint16_t> bits{run_, stream_, pool_.as_ref(), size()};
    const Heads all{queries_.data(), keys_.data(),
                    values_.data(),  reinterpret_cast<__nv_bfloat16*>(bits.data()),
                    count_,          static_cast<int>(length_)};
    if constexpr (std::is_invocable_v<decltype(work), cuda::stream_ref, Heads>) {
      work(stream_, all);
    } else {
      const sample::output<float> table{run_, stream_, pool_.as_ref(), size() / width * length_};
      work(stream_, all, table.data());
      table.expect_guard("the guard of the table");
    }
    const auto right = [&](std::size_t i) {
      const std::size_t head = i / width / length_;
      return first_head_[(((i / width) + head) % length_ * width) + ((i + head) % width)];
    };
    bench::expect_near(run_, sample::format("{} heads of {}", count_, length_), bits, right,
                       [](std::uint16_t word) { return cuda::std::bit_cast<float>(word << 16U); });
  }

  [[nodiscard]] std::size_t operations() const { return 4 * size() * length_; }

private:
  [[nodiscard]] std::size_t size() const { return count_ * length_ * width; }
  [[nodiscard]] element array(unsigned which) const {
    return {{run_.pattern((3 * length_) + which), 127}, length_, which == 0};
  }
  [[nodiscard]] std::vector<float> on_host(unsigned which) const {
    std::vector<float> all(length_ * width);
    std::ranges::generate(all, [at = array(which), i = 0UL]() mutable { return at(i++); });
    return all;
  }

  // BF16 rounds each weight, and then the result, by at most 2^-8 of itself. A quarter as much
  // again covers all that is done in floats.
  void attend(const float* query, const std::vector<float>& keys, const std::vector<float>& values,
              bench::estimate* out) const {
    double sum = 0;
    for (std::size_t key = 0; key < length_; ++key) {
      const float score = std::transform_reduce(query, query + width, &keys[key * width], 0.F);
      const double weight = std::exp(score / std::sqrt(double{width}));
      sum += weight;
      for (std::size_t i = 0; i < width; ++i) {
        out[i].value += weight * values[(key * width) + i];
        out[i].bound += weight * std::abs(values[(key * width) + i]);
      }
    }
    for (bench::estimate& one : std::span{out, width}) {
      one = {one.value / sum, (one.bound + std::abs(one.value)) / sum * 1.25 * 0x1p-8};
    }
  }

  sample::context run_;
  int count_;
  std::size_t length_;
  std::vector<bench::estimate> first_head_;
  mutable cuda::device_memory_pool pool_{cuda::devices[run_.device()]};
  cuda::stream stream_{cuda::devices[run_.device()]};
  bench::input<__nv_bfloat16> queries_{stream_, pool_.as_ref(), size(), array(0)};
  bench::input<__nv_bfloat16> keys_{stream_, pool_.as_ref(), size(), array(1)};
  bench::input<__nv_bfloat16> values_{stream_, pool_.as_ref(), size(), array(2)};
};

} // namespace proof
