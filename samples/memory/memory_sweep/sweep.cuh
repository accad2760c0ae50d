// Kernels that write memory and check it at the speed of its bus. This file needs only CCCL.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cuda/cmath>
#include <cuda/launch>
#include <cuda/std/span>

#include <cstddef>
#include <numeric>

namespace sweep {

using word = unsigned long long;
using cells = cuda::std::span<ulonglong2>; // two words: the widest load and store

inline constexpr unsigned threads = 256;
inline constexpr std::size_t write_tile = 2UL * threads;  // cells to a block
inline constexpr std::size_t check_tile = 64UL * threads; // larger, since each block sends a report

// No two words are equal, so one that lands at a wrong address shows. sample::pattern is too slow.
struct stripes {
  word key;
  word inversion;
  __host__ __device__ word operator()(std::size_t index) const {
    const word x = (key + index) * 0x9E3779B97F4A7C15U;
    return x ^ (x >> 32U) ^ inversion;
  }
};

// It counts the right words, so that a kernel that never ran cannot look like a clean one.
struct report {
  word right = 0;
  word first_bad = ~0ULL;
  word found = 0; // at first_bad

  __host__ __device__ report operator+(const report& other) const {
    const report& earlier = first_bad < other.first_bad ? *this : other;
    return {right + other.right, earlier.first_bad, earlier.found};
  }
};

template <std::size_t Tile, class Visit>
__device__ void each_cell(cells memory, const Visit& visit) {
  const std::size_t first =
      (cuda::block.rank(cuda::grid) * Tile) + cuda::gpu_thread.rank(cuda::block);
  for (std::size_t i = first; i < first + Tile && i < memory.size(); i += threads) {
    visit(memory[i], 2 * i);
  }
}

struct write_cells {
  __device__ void operator()(stripes data, cells memory) const {
    each_cell<write_tile>(memory, [&](ulonglong2& cell, std::size_t index) {
      cell = {data(index), data(index + 1)};
    });
  }
};

struct check_cells {
  __device__ void operator()(stripes data, cells memory, cuda::std::span<report> reports) const {
    report mine;
    const auto look = [&](word found, std::size_t index) {
      mine = mine + (found == data(index) ? report{1} : report{0, index, found});
    };
    each_cell<check_tile>(memory, [&](ulonglong2 cell, std::size_t index) {
      look(cell.x, index);
      look(cell.y, index + 1);
    });
    const report all = cub::BlockReduce<report, threads>{}.Sum(mine);
    if (cuda::gpu_thread.rank(cuda::block) == 0) {
      reports[cuda::block.rank(cuda::grid)] = all;
    }
  }
};

inline auto blocks_for(cells memory, std::size_t tile) {
  return cuda::make_config(cuda::grid_dims(cuda::ceil_div(memory.size(), tile)),
                           cuda::block_dims<threads>());
}

inline void write(cuda::stream_ref stream, stripes data, cells memory) {
  cuda::launch(stream, blocks_for(memory, write_tile), write_cells{}, data, memory);
}

/// Each block writes one of `reports`.
inline void check(cuda::stream_ref stream, stripes data, cells memory,
                  cuda::std::span<report> reports) {
  cuda::launch(stream, blocks_for(memory, check_tile), check_cells{}, data, memory, reports);
}

/// Once the check has ended. The host must be able to read the reports.
inline report total(cuda::std::span<const report> reports) {
  return std::accumulate(reports.begin(), reports.end(), report{});
}

} // namespace sweep
