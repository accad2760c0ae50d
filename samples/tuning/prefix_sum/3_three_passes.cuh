// Sum each tile, scan those sums, and then scan each tile from where the tiles before it end.
#pragma once

#include "2_block_scan.cuh"

template <class Tile>
__global__ void sum_tiles(floats in, float* totals) {
  const float total = Tile{in, blockIdx.x}.scan();
  if (threadIdx.x == 0) {
    totals[blockIdx.x] = total;
  }
}

template <class Tile>
__global__ void scan_tiles(floats in, float* out, const float* through_tile) {
  Tile mine{in, blockIdx.x};
  mine.scan();
  mine.store(out, in.size(), blockIdx.x > 0 ? through_tile[blockIdx.x - 1] : 0);
}

template <class Tile>
// NOLINTNEXTLINE(misc-no-recursion): each level is thousands of times shorter
void in_three_passes(cuda::stream_ref stream, floats in, float* out, float* scratch) {
  const std::size_t tiles = cuda::ceil_div(in.size(), Tile::size);
  if (tiles > 1) {
    cuda::launch(stream, block_for_each(tiles), sum_tiles<Tile>, in, scratch);
    in_three_passes<Tile>(stream, {scratch, tiles}, scratch, scratch + tiles);
  }
  cuda::launch(stream, block_for_each(tiles), scan_tiles<Tile>, in, out, scratch);
}
