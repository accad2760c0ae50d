// A block scans one tile of the array, in its threads' registers.
#pragma once

#include "1_doubling.cuh"

#include <cuda/memory>

inline constexpr unsigned threads = 512;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;

// Each lane gets the sum of its own value and those of the lanes before it.
__device__ inline float warp_scan(float value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const float earlier = __shfl_up_sync(all_lanes, value, distance);
    value += threadIdx.x % 32 >= distance ? earlier : 0;
  }
  return value;
}

// What the lane before has. Subtracting a lane's own value from its scan would lose precision.
__device__ inline float from_lane_before(float value) {
  const float earlier = __shfl_up_sync(all_lanes, value, 1);
  return threadIdx.x % 32 > 0 ? earlier : 0;
}

template <unsigned Rounds>
struct tile {
  static constexpr std::size_t size = std::size_t{threads} * Rounds * 4;

  std::size_t first; // of this thread's elements. Its later fours are 128 apart.
  float4 fours[Rounds];
  float earlier_warps = 0;

  __device__ tile(floats in, std::size_t number)
      : first{(number * size) + (threadIdx.x / 32 * (Rounds * 128UL)) + (threadIdx.x % 32 * 4UL)} {
    const bool wide = is_wide(in.data(), in.size());
    const auto at = [&](std::size_t i) { return i < in.size() ? in[i] : 0; };
#pragma unroll
    for (unsigned round = 0; round < Rounds; ++round) {
      const std::size_t i = first + (round * 128UL);
      fours[round] = wide ? *reinterpret_cast<const float4*>(&in[i])
                          : float4{at(i), at(i + 1), at(i + 2), at(i + 3)};
    }
  }

  // Every thread gets the tile's total.
  __device__ float scan() {
    float carry = 0;
#pragma unroll
    for (float4& four : fours) {
      four.w += four.z += four.y += four.x;
      const float through_me = warp_scan(four.w);
      four = plus(four, carry + from_lane_before(through_me));
      carry += __shfl_sync(all_lanes, through_me, 31);
    }
    __shared__ float of_warp[threads / 32];
    const unsigned lane = threadIdx.x % 32;
    if (lane == 0) {
      of_warp[threadIdx.x / 32] = carry;
    }
    __syncthreads();
    const float through_warp = warp_scan(lane < threads / 32 ? of_warp[lane] : 0);
    earlier_warps = __shfl_sync(all_lanes, from_lane_before(through_warp), threadIdx.x / 32);
    return __shfl_sync(all_lanes, through_warp, 31);
  }

  __device__ void store(float* out, std::size_t count, float earlier_tiles) const {
    const bool wide = is_wide(out, count);
#pragma unroll
    for (unsigned round = 0; round < Rounds; ++round) {
      const std::size_t i = first + (round * 128UL);
      const float4 four = plus(fours[round], earlier_tiles + earlier_warps);
      if (wide) {
        *reinterpret_cast<float4*>(&out[i]) = four;
      } else {
        const float each[]{four.x, four.y, four.z, four.w};
#pragma unroll
        for (unsigned j = 0; j < 4; ++j) {
          if (i + j < count) {
            out[i + j] = each[j];
          }
        }
      }
    }
  }

private:
  __device__ bool is_wide(const float* array, std::size_t count) const {
    return first + ((Rounds - 1) * 128UL) + 4 <= count && cuda::is_aligned(array, sizeof(float4));
  }

  __device__ static float4 plus(float4 four, float more) {
    return {four.x + more, four.y + more, four.z + more, four.w + more};
  }
};

inline auto block_for_each(std::size_t tiles) {
  return cuda::make_config(cuda::grid_dims(tiles), cuda::block_dims<threads>());
}
