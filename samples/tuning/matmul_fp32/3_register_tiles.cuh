// A thread computes a whole patch of the result, so each value that it reads is used many times.
#pragma once

#include "1_direct.cuh"

#include <cuda/memory>

inline constexpr unsigned threads = 256;
inline constexpr unsigned tile_rows = 128;
inline constexpr unsigned tile_columns = 256;
inline constexpr unsigned depth = 8;
inline constexpr unsigned blocks_per_sm = 1;

// `a` is transposed, so that a thread's rows are neighbours too. Its padding spreads the stores
// that transpose it over all the banks.
struct alignas(16) slices {
  float a[depth][tile_rows + 4];
  float b[depth][tile_columns];
};

// A thread's share of the next slices, on its way from global to shared memory.
template <bool Wide>
struct parcel {
  float4 a[tile_rows * depth / 4 / threads];
  float4 b[tile_columns * depth / 4 / threads];

  // Calls visit(four, row, column) for each, with its place in a slice that is `Width` wide.
  template <unsigned Width>
  __device__ static void each(auto& fours, const auto& visit) {
#pragma unroll
    for (unsigned i = 0; i < cuda::std::size(fours); ++i) {
      const unsigned place = ((i * threads) + threadIdx.x) * 4;
      visit(fours[i], place / Width, place % Width);
    }
  }

  __device__ parcel(const product& p, unsigned start) {
    each<depth>(a, [&](float4& four, unsigned y, unsigned x) {
      const std::size_t row = (blockIdx.y * tile_rows) + y;
      const auto at = [&](unsigned i) { return p.a_at(row, start + x + i); };
      four = Wide ? *reinterpret_cast<const float4*>(&p.a[(row * p.k) + x] + start)
                  : float4{at(0), at(1), at(2), at(3)};
    });
    each<tile_columns>(b, [&](float4& four, unsigned y, unsigned x) {
      const std::size_t column = (blockIdx.x * tile_columns) + x;
      const auto at = [&](unsigned i) { return p.b_at(start + y, column + i); };
      four = Wide ? *reinterpret_cast<const float4*>(&p.b[(std::size_t{start + y} * p.n) + column])
                  : float4{at(0), at(1), at(2), at(3)};
    });
  }

  __device__ void put(slices& to) const {
    each<depth>(a, [&](float4 four, unsigned y, unsigned x) {
      to.a[x][y] = four.x;
      to.a[x + 1][y] = four.y;
      to.a[x + 2][y] = four.z;
      to.a[x + 3][y] = four.w;
    });
    each<tile_columns>(b, [&](float4 four, unsigned y, unsigned x) {
      reinterpret_cast<float4&>(to.b[y][x]) = four;
    });
  }
};

// A thread's elements are squares of 4 x 4, which lie 64 apart in both directions.
struct patch {
  static constexpr unsigned rows = tile_rows / 16;
  static constexpr unsigned columns = tile_columns / 16;
  struct operands {
    float a[rows];
    float b[columns];
  };

  // A warp covers 4 x 8 squares, in a zigzag, since neighbouring lanes can share a read.
  unsigned top = 4 * ((threadIdx.x / 64 * 4) + (threadIdx.x / 16 % 2 * 2) + (threadIdx.x % 2));
  unsigned left = 4 * ((threadIdx.x / 32 % 2 * 8) + (threadIdx.x / 2 % 8));
  float sums[rows][columns]{};

  __device__ static unsigned offset(unsigned i) { return (i / 4 * 64) + (i % 4); }

  [[nodiscard]] __device__ operands read(const slices& from, unsigned layer) const {
    operands got;
    const auto fill = [](auto& values, const float* first) {
#pragma unroll
      for (unsigned i = 0; i < cuda::std::size(values); i += 4) {
        const float4 four = *reinterpret_cast<const float4*>(first + offset(i));
        memcpy(&values[i], &four, sizeof four);
      }
    };
    fill(got.a, &from.a[layer][top]);
    fill(got.b, &from.b[layer][left]);
    return got;
  }

  // Down one column and up the next, so that each instruction shares an operand with the last.
  __device__ void add(const operands& these) {
#pragma unroll
    for (unsigned i = 0; i < rows * columns; ++i) {
      const unsigned x = i / rows;
      const unsigned y = x % 2 == 0 ? i % rows : rows - 1 - (i % rows);
      sums[y][x] += these.a[y] * these.b[x];
    }
  }

  template <bool Wide>
  __device__ void store(const product& p) const {
#pragma unroll
    for (unsigned y = 0; y < rows; ++y) {
      const std::size_t row = (blockIdx.y * tile_rows) + top + offset(y);
#pragma unroll
      for (unsigned x = 0; x < columns; x += Wide ? 4 : 1) {
        const std::size_t column = (blockIdx.x * tile_columns) + left + offset(x);
        if constexpr (Wide) {
          reinterpret_cast<float4&>(p.c[(row * p.n) + column]) = {sums[y][x], sums[y][x + 1],
                                                                  sums[y][x + 2], sums[y][x + 3]};
        } else {
          p.set(row, column, sums[y][x]);
        }
      }
    }
  }
};

template <bool Wide>
__global__ void __launch_bounds__(threads, blocks_per_sm) from_registers(product p) {
  __shared__ slices shared;
  patch mine;
  for (unsigned start = 0; start < p.k; start += depth) {
    parcel<Wide>{p, start}.put(shared);
    __syncthreads();
#pragma unroll
    for (unsigned layer = 0; layer < depth; ++layer) {
      mine.add(mine.read(shared, layer));
    }
    __syncthreads();
  }
  mine.store<Wide>(p);
}

// `Wide` has no bounds checks, so it takes only whole tiles.
template <auto Checked, auto Wide = Checked>
void with_patches(cuda::stream_ref stream, product p) {
  const bool whole = p.m % tile_rows == 0 && p.n % tile_columns == 0 && p.k % depth == 0 &&
                     cuda::is_aligned(p.a, 16) && cuda::is_aligned(p.b, 16) &&
                     cuda::is_aligned(p.c, 16);
  cuda::launch(stream,
               cuda::make_config(p.tiles(tile_rows, tile_columns), cuda::block_dims<threads>()),
               whole ? Wide : Checked, p);
}
