// A thread for each element of the result, which reads its row and its column from global memory.
#pragma once

#include <cuda/cmath>
#include <cuda/launch>

// c = a b, where a is m x k and b is k x n. All are stored by rows, and no side is 0.
struct product {
  const float* a;
  const float* b;
  float* c;
  unsigned m, n, k;

  // A matrix is taken to go on in zeros, which add nothing to a sum.
  [[nodiscard]] __device__ float a_at(std::size_t row, std::size_t column) const {
    return row < m && column < k ? a[(row * k) + column] : 0;
  }
  [[nodiscard]] __device__ float b_at(std::size_t row, std::size_t column) const {
    return row < k && column < n ? b[(row * n) + column] : 0;
  }
  __device__ void set(std::size_t row, std::size_t column, float value) const {
    if (row < m && column < n) {
      c[(row * n) + column] = value;
    }
  }

  [[nodiscard]] auto tiles(unsigned rows, unsigned columns) const {
    return cuda::grid_dims(dim3{cuda::ceil_div(n, columns), cuda::ceil_div(m, rows)});
  }
};

// The threads of a warp differ in threadIdx.x.
template <bool Coalesced>
__global__ void one_each(product p) {
  const std::size_t row = (blockIdx.y * 32) + (Coalesced ? threadIdx.y : threadIdx.x);
  const std::size_t column = (blockIdx.x * 32) + (Coalesced ? threadIdx.x : threadIdx.y);
  if (row < p.m && column < p.n) {
    float sum = 0;
    for (std::size_t i = 0; i < p.k; ++i) {
      sum += p.a[(row * p.k) + i] * p.b[(i * p.n) + column];
    }
    p.set(row, column, sum);
  }
}

template <bool Coalesced>
void directly(cuda::stream_ref stream, product p) {
  cuda::launch(stream, cuda::make_config(p.tiles(32, 32), cuda::block_dims<32, 32>()),
               one_each<Coalesced>, p);
}
