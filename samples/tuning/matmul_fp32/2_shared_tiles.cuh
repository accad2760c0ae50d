// A block fetches a square of each matrix once, and all of its threads use that.
#pragma once

#include "1_direct.cuh"

static __global__ void from_shared_tiles(product p) {
  __shared__ float a[32][32];
  __shared__ float b[32][32];
  const unsigned y = threadIdx.y;
  const unsigned x = threadIdx.x;
  const unsigned row = (blockIdx.y * 32) + y;
  const unsigned column = (blockIdx.x * 32) + x;
  float sum = 0;
  for (unsigned start = 0; start < p.k; start += 32) {
    a[y][x] = p.a_at(row, start + x);
    b[y][x] = p.b_at(start + y, column);
    __syncthreads(); // the tiles are whole
#pragma unroll
    for (unsigned i = 0; i < 32; ++i) {
      sum += a[y][i] * b[i][x];
    }
    __syncthreads(); // all have done with them
  }
  p.set(row, column, sum);
}

inline void with_shared_tiles(cuda::stream_ref stream, product p) {
  cuda::launch(stream, cuda::make_config(p.tiles(32, 32), cuda::block_dims<32, 32>()),
               from_shared_tiles, p);
}
