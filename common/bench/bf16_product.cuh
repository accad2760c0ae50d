// The test of a product of BF16 matrices, whose rows are padded to a multiple of 16 bytes.
#pragma once

#include <bench/product.cuh>

#include <cuda_bf16.h>

#include <bit>

namespace bench {

/// Matrix<T> is the lesson's own view: a pointer, and then its rows, its columns and its pitch.
template <template <class> class Matrix>
class bf16_product {
  using bf16 = __nv_bfloat16;

public:
  bf16_product(const sample::context& run, product_shape sides, unsigned number = 0)
      : shape{sides}, run_{run}, exact_{run, sides, number} {}

  /// multiply(stream, a, b, c) must set c to a times the transpose of b.
  void expect(const auto& multiply) const {
    const auto [m, n, k] = shape;
    const std::size_t pitch = padded(n);
    const sample::output<std::uint16_t> c{run_, stream_, pool(), m * pitch};
    multiply(stream_, Matrix<const bf16>{a_.data(), m, k, padded(k)},
             Matrix<const bf16>{b_.data(), n, k, padded(k)},
             Matrix<bf16>{reinterpret_cast<bf16*>(c.data()), m, n, pitch});
    c.expect(sample::format("the bits of the {} x {} x {} product", m, n, k),
             sample::pure{[&, columns = static_cast<std::size_t>(n)](std::size_t i) {
               return i % pitch < columns ? std::bit_cast<std::uint16_t>(__nv_bfloat16_raw(
                                                bf16{exact_((i / pitch * columns) + (i % pitch))}))
                                          : static_cast<std::uint16_t>(c.fill * 0x0101);
             }});
  }

  product_shape shape;

private:
  static std::size_t padded(int columns) { return cuda::round_up(columns, 8); }
  [[nodiscard]] cuda::device_memory_pool_ref pool() const { return pool_.as_ref(); }

  sample::context run_;
  exact_product exact_;
  mutable cuda::device_memory_pool pool_{cuda::devices[run_.device()]};
  cuda::stream stream_{cuda::devices[run_.device()]};
  input<bf16> a_{stream_, pool(), shape.m * padded(shape.k), exact_.a(padded(shape.k))};
  input<bf16> b_{stream_, pool(), shape.n * padded(shape.k), exact_.b_by_columns(padded(shape.k))};
};

} // namespace bench
