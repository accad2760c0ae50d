// Three kernels, with the whole table of scores in global memory between them.
#pragma once

#include "1_tiles.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

// Calls visit(i, score) for this lane's part of a tile of the table, where that is inside it.
__device__ void each_score(const heads& all, float* table, int first, const auto& visit) {
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    if (row_of(i) < all.length && first + column_of(i) < all.length) {
      visit(i, table[(all.row(row_of(i)) / width * all.length) + first + column_of(i)]);
    }
  }
}

static __global__ void write_scores(heads all, float* table) {
  __shared__ tile keys;
  const own_queries queries{all};
  for (int first = 0; first < all.length; first += 64) {
    keys.fetch(all, all.keys, first);
    tile::arrive();
    float scores[32]{};
    keys.score(queries, scores);
    each_score(all, table, first, [&](int i, float& score) { score = scale * scores[i]; });
    __syncthreads();
  }
}

// A warp for each row.
static __global__ void softmax(float* table, int length) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float* row = table + (std::size_t{blockIdx.x} * length);
  const auto each = [&](const auto& visit) {
    for (int i = static_cast<int>(threadIdx.x); i < length; i += 32) {
      visit(row[i]);
    }
  };
  float most = lowest;
  float sum = 0;
  each([&](float score) { most = fmaxf(most, score); });
  most = cg::reduce(warp, most, cg::greater<float>{});
  each([&](float score) { sum += exp2f(score - most); });
  sum = cg::reduce(warp, sum, cg::plus<float>{});
  each([&](float& score) { score = exp2f(score - most) / sum; });
}

static __global__ void mix_values(heads all, float* table) {
  __shared__ tile values;
  float out[width / 2]{};
  for (int first = 0; first < all.length; first += 64) {
    values.fetch(all, all.values, first);
    float exact[32]{};
    each_score(all, table, first, [&](int i, float weight) { exact[i] = weight; });
    unsigned weights[16];
#pragma unroll
    for (int i = 0; i < 32; i += 2) {
      weights[i / 2] = pack(exact[i], exact[i + 1]);
    }
    tile::arrive();
    values.mix(weights, out);
    __syncthreads();
  }
  store(all, out);
}

// `table` has room for count x length x length floats.
inline void unfused(cuda::stream_ref stream, heads all, float* table) {
  const auto config = cuda::make_config(all.grid(), cuda::block_dims<256>());
  cuda::launch(stream, config, write_scores, all, table);
  cuda::launch(stream,
               cuda::make_config(cuda::grid_dims(all.count * all.length), cuda::block_dims<32>()),
               softmax, table, all.length);
  cuda::launch(stream, config, mix_values, all, table);
}
