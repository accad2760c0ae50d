// Two matrices on the GPU, and their exact product on the host.
#pragma once

#include <bench/product.cuh>

namespace proof {

template <class Product>
class matrices {
public:
  matrices(const sample::context& run, bench::product_shape shape, unsigned number)
      : run_{run}, m_(shape.m), n_(shape.n), k_(shape.k), exact_{run, shape, number} {}

  void expect(const auto& multiply) const {
    const sample::output<float> c{run_, stream_, pool_.as_ref(), std::size_t{m_} * n_};
    multiply(stream_, Product{a_.data(), b_.data(), c.data(), m_, n_, k_});
    c.expect(sample::format("the {} x {} x {} product", m_, n_, k_),
             sample::pure{[&](std::size_t i) { return exact_(i); }});
  }

private:
  sample::context run_;
  unsigned m_, n_, k_;
  bench::exact_product exact_;
  mutable cuda::device_memory_pool pool_{cuda::devices[run_.device()]};
  cuda::stream stream_{cuda::devices[run_.device()]};
  bench::input<float> a_{stream_, pool_.as_ref(), std::size_t{m_} * k_, exact_.a(k_)};
  bench::input<float> b_{stream_, pool_.as_ref(), std::size_t{k_} * n_, exact_.b_by_rows()};
};

} // namespace proof
