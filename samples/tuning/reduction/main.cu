// Sums an array in five ways. Each makes fewer threads meet, or keeps more loads in flight, than
// the one before, until the sum is as fast as the memory can be read.
// A pass proves each sum exactly, also of an array that does not start at a multiple of 16 bytes.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/cmath>
#include <cuda/launch>
#include <cuda/memory>

using floats = cuda::std::span<const float>;
constexpr unsigned threads = 512;
constexpr unsigned per_thread = 32;

__device__ float own_element(floats in) {
  const auto i = cuda::gpu_thread.rank(cuda::grid);
  return i < in.size() ? in[i] : 0;
}

__global__ void atomics(floats in, float* sum) {
  atomicAdd(sum, own_element(in));
}

__global__ void shared_tree(floats in, float* sum) {
  __shared__ float partial[threads];
  partial[threadIdx.x] = own_element(in);
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      partial[threadIdx.x] += partial[threadIdx.x + half];
    }
  }
  if (threadIdx.x == 0) {
    atomicAdd(sum, partial[0]);
  }
}

__device__ float warp_sum(float value) {
  for (unsigned half = 16; half > 0; half /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFF, value, half);
  }
  return value;
}

__device__ void add_block(float value, float* sum) {
  __shared__ float of_warp[threads / 32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) {
    of_warp[threadIdx.x / 32] = value;
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    value = warp_sum(threadIdx.x < threads / 32 ? of_warp[threadIdx.x] : 0);
  }
  if (threadIdx.x == 0) {
    atomicAdd(sum, value);
  }
}

__global__ void shuffles(floats in, float* sum) {
  add_block(own_element(in), sum);
}

__device__ floats own_piece(floats in) {
  constexpr std::size_t most = std::size_t{threads} * per_thread;
  const floats rest = in.subspan(blockIdx.x * most);
  return rest.first(cuda::std::min(rest.size(), most));
}

__device__ float one_by_one(floats piece) {
  float value = 0;
  for (unsigned i = threadIdx.x; i < piece.size(); i += threads) {
    value += piece[i];
  }
  return value;
}

__global__ void many_each(floats in, float* sum) {
  add_block(one_by_one(own_piece(in)), sum);
}

__global__ void wide_loads(floats in, float* sum) {
  const floats piece = own_piece(in);
  float value = 0;
  if (piece.size() / threads == per_thread && cuda::is_aligned(piece.data(), sizeof(float4))) {
#pragma unroll
    for (unsigned i = 0; i < per_thread / 4; ++i) {
      const float4 four =
          reinterpret_cast<const float4*>(piece.data())[(i * threads) + threadIdx.x];
      value += (four.x + four.y) + (four.z + four.w);
    }
  } else {
    value = one_by_one(piece);
  }
  add_block(value, sum);
}

template <auto Kernel, std::size_t PerThread = 1>
void sum_with(cuda::stream_ref stream, floats in, float* sum) {
  cuda::fill_bytes(stream, cuda::std::span<float>{sum, 1}, 0);
  if (const std::size_t blocks = cuda::ceil_div(in.size(), threads * PerThread); blocks > 0) {
    cuda::launch(stream, cuda::make_config(cuda::grid_dims(blocks), cuda::block_dims<threads>()),
                 Kernel, in, sum);
  }
}

// The test.
void reduction(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 1});
  const proof::numbers aligned{run, n, 0};
  const proof::numbers shifted{run, 100'003, 1};
  const auto show = [&](const char* step, auto sum) {
    run.step("{}", step);
    aligned.expect(sum);
    shifted.expect(sum);
  };
  show("1. An atomic for each element", sum_with<atomics>);
  show("2. A tree in shared memory, and an atomic for each block", sum_with<shared_tree>);
  show("3. Shuffles within each warp", sum_with<shuffles>);
  show("4. Many elements for each thread", sum_with<many_each, per_thread>);
  show("5. Loads of 16 bytes", sum_with<wide_loads, per_thread>);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, reduction);
}
