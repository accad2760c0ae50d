// One kernel. A tile of scores is used as soon as it is made, and never leaves the registers.
#pragma once

#include "1_tiles.cuh"

#include <cuda/functional>

// Combines a value from each of the four lanes that share a row.
__device__ float across_row(float value, const auto& combine) {
  value = combine(value, __shfl_xor_sync(0xFFFFFFFF, value, 1));
  return combine(value, __shfl_xor_sync(0xFFFFFFFF, value, 2));
}

// exp2f, without its extra instructions for results that are too small to matter here.
__device__ inline float power_of_2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// A lane's part of a softmax over the keys so far. Its element i is in row i / 2 % 2.
struct online_softmax {
  float most[2]{lowest, lowest};
  float sum[2]{};
  float shrink[2]{}; // what the latest tile did to all the weights before it

  // Turns scores into weights that are relative to the greatest score so far.
  template <int Count>
  __device__ void weigh(float (&scores)[Count], int keys_left) {
    if (keys_left < 2 * Count) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        scores[i] = column_of(i) < keys_left ? scores[i] : lowest;
      }
    }
    float greatest[2]{lowest, lowest};
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      greatest[i / 2 % 2] = fmaxf(greatest[i / 2 % 2], scores[i]);
    }
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const float now = fmaxf(most[row], scale * across_row(greatest[row], cuda::maximum{}));
      shrink[row] = power_of_2(most[row] - now);
      most[row] = now;
      sum[row] *= shrink[row];
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      scores[i] = power_of_2((scale * scores[i]) - most[i / 2 % 2]);
      sum[i / 2 % 2] += scores[i];
    }
  }

  // Brings the output so far to the same footing, and rounds the weights for the second product.
  template <int Count>
  __device__ void prepare(const float (&exact)[Count], unsigned (&weights)[Count / 2],
                          float (&out)[width / 2]) const {
#pragma unroll
    for (int i = 0; i < width / 2; ++i) {
      out[i] *= shrink[i / 2 % 2];
    }
#pragma unroll
    for (int i = 0; i < Count; i += 2) {
      weights[i / 2] = pack(exact[i], exact[i + 1]);
    }
  }

  __device__ void finish(const heads& all, float (&out)[width / 2]) const {
    const float share[]{1 / across_row(sum[0], cuda::std::plus{}),
                        1 / across_row(sum[1], cuda::std::plus{})};
#pragma unroll
    for (int i = 0; i < width / 2; ++i) {
      out[i] *= share[i / 2 % 2];
    }
    store(all, out);
  }
};

static __global__ void __launch_bounds__(256) in_one_kernel(heads all) {
  __shared__ tile keys;
  __shared__ tile values;
  keys.fetch(all, all.keys, 0);
  const own_queries queries{all};
  online_softmax running;
  float out[width / 2]{};
  for (int first = 0; first < all.length; first += 64) {
    tile::arrive(); // each tile is fetched while the other is in use
    values.fetch(all, all.values, first);
    float scores[32]{};
    keys.score(queries, scores);
    unsigned weights[16];
    running.weigh(scores, all.length - first);
    running.prepare(scores, weights, out);

    tile::arrive();
    if (first + 64 < all.length) {
      keys.fetch(all, all.keys, first + 64);
    }
    values.mix(weights, out);
  }
  running.finish(all, out);
}

inline void fused(cuda::stream_ref stream, heads all) {
  cuda::launch(stream, cuda::make_config(all.grid(), cuda::block_dims<256>()), in_one_kernel, all);
}
