// Every load is started one step before its value is needed, so the arithmetic never waits for it.
#pragma once

#include "3_register_tiles.cuh"

template <bool Wide>
__global__ void __launch_bounds__(threads, blocks_per_sm) double_buffered(product p) {
  __shared__ slices shared[2];
  patch mine;
  parcel<Wide>{p, 0}.put(shared[0]);
  __syncthreads();
  patch::operands now = mine.read(shared[0], 0);

  for (unsigned start = 0, side = 0; start < p.k; start += depth, side ^= 1U) {
    // The last step fetches its own slices again, which costs less than a branch.
    const parcel<Wide> coming{p, start + depth < p.k ? start + depth : start};
#pragma unroll
    for (unsigned layer = 1; layer <= depth; ++layer) {
      if (layer == depth) {
        coming.put(shared[side ^ 1U]);
        __syncthreads();
      }
      const patch::operands next = mine.read(shared[side ^ (layer / depth)], layer % depth);
      mine.add(now);
      now = next;
    }
  }
  mine.store<Wide>(p);
}
