// Each block tells those after it what it has found, and looks back at those before it.
#pragma once

#include "2_block_scan.cuh"

#include <cuda/algorithm>
#include <cuda/atomic>
#include <cuda/std/limits>

// NOLINTNEXTLINE(performance-enum-size): it fills half of a word
enum class stage : unsigned { nothing_yet, own_total, total_so_far };

// The two are read and written as one word, so that a value never arrives later than its stage.
struct alignas(8) notice {
  stage has;
  float value;
};
using notice_ref = cuda::atomic_ref<notice, cuda::thread_scope_device>;

// The block that it waits for is running already. If that has not answered after some seconds,
// something is broken, and a NaN says so where a hang would not.
__device__ inline notice wait_for(notice& posted) {
  for (unsigned tries = 0; tries < 1U << 24U; ++tries) {
    const notice seen = notice_ref{posted}.load(cuda::memory_order_relaxed);
    if (seen.has != stage::nothing_yet) {
      return seen;
    }
  }
  return {stage::total_so_far, cuda::std::numeric_limits<float>::quiet_NaN()};
}

// One warp adds up the tiles before `number`, 32 at a time, back to one that has a total so far.
__device__ inline float look_back(notice* board, int number) {
  const int lane = static_cast<int>(threadIdx.x);
  float sum = 0;
  for (int other = number - 1 - lane;; other -= 32) {
    const notice seen = other >= 0 ? wait_for(board[other]) : notice{stage::total_so_far, 0};
    const unsigned complete = __ballot_sync(all_lanes, seen.has == stage::total_so_far ? 1 : 0);
    const int last_lane = complete == 0 ? 31 : cuda::std::countr_zero(complete);
    sum += __shfl_sync(all_lanes, warp_scan(seen.value), last_lane);
    if (complete != 0) {
      return sum;
    }
  }
}

template <class Tile>
__global__ void __launch_bounds__(threads, 2)
    scan_and_look_back(floats in, float* out, unsigned* tickets, notice* board) {
  __shared__ unsigned number;
  __shared__ float earlier_tiles;
  if (threadIdx.x == 0) {
    number = atomicAdd(tickets, 1); // CUDA does not promise to start blocks in order
  }
  __syncthreads();
  if (number >= gridDim.x) {
    return; // the scratch was not cleared
  }
  Tile mine{in, number};
  const float total = mine.scan();
  if (threadIdx.x < 32) {
    const notice_ref own{board[number]};
    if (threadIdx.x == 0) {
      own.store({stage::own_total, total}, cuda::memory_order_relaxed);
    }
    const float earlier = look_back(board, static_cast<int>(number));
    if (threadIdx.x == 0) {
      own.store({stage::total_so_far, earlier + total}, cuda::memory_order_relaxed);
      earlier_tiles = earlier;
    }
  }
  __syncthreads();
  mine.store(out, in.size(), earlier_tiles);
}

template <class Tile>
void in_one_pass(cuda::stream_ref stream, floats in, float* out, float* scratch) {
  const std::size_t tiles = cuda::ceil_div(in.size(), Tile::size);
  const cuda::std::span board{reinterpret_cast<notice*>(scratch), tiles + 1};
  cuda::fill_bytes(stream, board, 0);
  cuda::launch(stream, block_for_each(tiles), scan_and_look_back<Tile>, in, out,
               reinterpret_cast<unsigned*>(&board.back()), board.data());
}
