// A matrix product whose right result is known exactly.
#pragma once

#include <bench/numbers.cuh>

#include <numeric>

namespace bench {

/// C is m x n, and each of its elements is a sum of k products.
struct product_shape {
  int m, n, k;

  [[nodiscard]] std::size_t operations() const { return 2ULL * m * n * k; }
};

/// Sides near the root of `elements`, which differ from each other and which no tile divides. They
/// stop growing at 4099, since the work grows faster than the memory.
inline product_shape ragged_shape(std::size_t elements) {
  const int side = std::min(static_cast<int>(std::sqrt(elements)) | 1, 4099);
  return {side, side + (side / 16 * 2), side + (side / 32 * 2)};
}

/// The root of `elements`, rounded up to a multiple of 256, and at most 8192.
inline product_shape square_shape(std::size_t elements) {
  const int side = std::min(cuda::round_up(static_cast<int>(std::sqrt(elements)), 256), 8192);
  return {side, side, side};
}

/// One operand as it lies in memory: A by rows, or B by columns unless it is `transposed` too.
struct operand {
  whole_numbers values;
  std::size_t depth, width; // `width` elements of each row are used, and the rest are NaN
  std::size_t pitch;
  bool transposed = false;

  __host__ __device__ float operator()(std::size_t i) const {
    const std::size_t row = i / pitch;
    const std::size_t column = i % pitch;
    if (column >= width) {
      return not_a_number;
    }
    return values(transposed ? (column * depth) + row : (row * depth) + column);
  }
};

/// Whole numbers up to 255 use every bit of a BF16's fraction. A sum of 8192 such products has a
/// standard deviation of under an eighth of 2^24, so it is exact in a float.
class exact_product {
public:
  exact_product(const sample::context& run, product_shape shape, std::uint64_t number)
      : shape_{shape}, a_{run.pattern(2 * number), 255}, b_{run.pattern((2 * number) + 1), 255},
        sums_(1UL * shape.m * shape.n) {
    const std::size_t k = shape.k;
    const std::vector<std::int16_t> a = take(a_, shape.m * k);
    const std::vector<std::int16_t> b = take(b_, shape.n * k);
    const std::size_t n = shape.n;
    in_parallel(shape.m, n * k, [&](std::size_t first, std::size_t end) {
      constexpr std::size_t band = 16; // rows of A that stay in the cache while B goes by
      for (std::size_t top = first; top < end; top += band) {
        for (std::size_t column = 0; column < n; ++column) {
          for (std::size_t row = top; row < std::min(top + band, end); ++row) {
            const std::int16_t* from_a = &a[row * k];
            sums_[(row * n) + column] = std::inner_product(from_a, from_a + k, &b[column * k], 0);
          }
        }
      }
    });
  }

  [[nodiscard]] operand a(std::size_t pitch) const { return {a_, depth(), depth(), pitch}; }
  /// B as n rows of k, or as k rows of n.
  [[nodiscard]] operand b_by_columns(std::size_t pitch) const {
    return {b_, depth(), depth(), pitch};
  }
  [[nodiscard]] operand b_by_rows() const {
    const std::size_t n = shape_.n;
    return {b_, depth(), n, n, true};
  }

  [[nodiscard]] float operator()(std::size_t index) const {
    return static_cast<float>(sums_[index]);
  }

private:
  [[nodiscard]] std::size_t depth() const { return shape_.k; }

  static std::vector<std::int16_t> take(whole_numbers values, std::size_t count) {
    std::vector<std::int16_t> all(count);
    std::ranges::generate(
        all, [&, i = 0UL]() mutable { return static_cast<std::int16_t>(values(i++)); });
    return all;
  }

  product_shape shape_;
  whole_numbers a_, b_;
  std::vector<int> sums_;
};

} // namespace bench
