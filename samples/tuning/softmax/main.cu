// Turns each row of a matrix into positive weights that add up to 1, in four ways. The last reads
// each element once and writes it once, and so is about as fast as a copy.
// A pass proves every element within a bound on its rounding, on rows that would overflow exp.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cub/block/block_reduce.cuh>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/launch>
#include <cuda/memory>

constexpr unsigned threads = 256;
constexpr float lowest = cuda::std::numeric_limits<float>::lowest();
constexpr float masked = -cuda::std::numeric_limits<float>::infinity(); // its weight is 0

struct rows {
  const float* in;
  float* out;
  std::size_t count;
  unsigned length; // at least 1

  [[nodiscard]] __device__ cuda::std::pair<const float*, float*> at(std::size_t row) const {
    return {in + (row * length), out + (row * length)};
  }
};

// Every thread of the block gets the result. Each use needs shared memory of its own, and has that
// if it has another type of `combine`.
template <class T>
__device__ T across_block(T mine, auto combine) {
  using reduce = cub::BlockReduce<T, threads>;
  __shared__ typename reduce::TempStorage storage;
  __shared__ T result;
  const T all = reduce{storage}.Reduce(mine, combine);
  if (threadIdx.x == 0) { // CUB gives it to no other
    result = all;
  }
  __syncthreads();
  return result;
}

__global__ void thread_per_row(rows all) {
  if (const auto row = cuda::gpu_thread.rank(cuda::grid); row < all.count) {
    const auto [in, out] = all.at(row);
    float most = lowest;
    float sum = 0;
    for (unsigned i = 0; i < all.length; ++i) {
      most = fmaxf(most, in[i]);
    }
    for (unsigned i = 0; i < all.length; ++i) {
      sum += expf(in[i] - most);
    }
    for (unsigned i = 0; i < all.length; ++i) {
      out[i] = expf(in[i] - most) / sum;
    }
  }
}

__device__ void write_row(rows all, float most, float sum) {
  const auto [in, out] = all.at(blockIdx.x);
  const float scale = 1 / sum;
  for (unsigned i = threadIdx.x; i < all.length; i += threads) {
    out[i] = expf(in[i] - most) * scale;
  }
}

__global__ void block_per_row(rows all) {
  const float* in = all.at(blockIdx.x).first;
  float most = lowest;
  float sum = 0;
  for (unsigned i = threadIdx.x; i < all.length; i += threads) {
    most = fmaxf(most, in[i]);
  }
  most = across_block(most, cuda::maximum{});
  for (unsigned i = threadIdx.x; i < all.length; i += threads) {
    sum += expf(in[i] - most);
  }
  write_row(all, most, across_block(sum, cuda::std::plus{}));
}

// Of some elements: the greatest, and the sum of exp(element - greatest).
struct summary {
  float most;
  float sum;
};

struct merge {
  __device__ summary operator()(summary a, summary b) const {
    const float most = fmaxf(a.most, b.most);
    return {most, (a.sum * expf(a.most - most)) + (b.sum * expf(b.most - most))};
  }
};

__global__ void online(rows all) {
  const float* in = all.at(blockIdx.x).first;
  summary mine{lowest, 0};
  for (unsigned i = threadIdx.x; i < all.length; i += threads) {
    const float ratio = expf(-fabsf(in[i] - mine.most)); // of the smaller to the greater
    mine = in[i] > mine.most ? summary{in[i], (mine.sum * ratio) + 1}
                             : summary{mine.most, mine.sum + ratio};
  }
  const summary row = across_block(mine, merge{});
  write_row(all, row.most, row.sum);
}

// `Pack` is float4 if every row starts at a multiple of 16 bytes, and otherwise float.
template <class Pack, unsigned PerThread>
__global__ void in_registers(rows all) {
  constexpr unsigned width = sizeof(Pack) / 4;
  const auto [in, out] = all.at(blockIdx.x);
  const auto column = [](unsigned i) { return (i * threads) + (threadIdx.x * width); };
  float kept[PerThread];
  summary mine{lowest, 0};
#pragma unroll
  for (unsigned i = 0; i < PerThread; i += width) {
    cuda::std::fill_n(&kept[i], width, float{masked});
    if (column(i) < all.length) {
      const Pack pack = *reinterpret_cast<const Pack*>(&in[column(i)]);
      memcpy(&kept[i], &pack, sizeof pack);
    }
  }
#pragma unroll
  for (unsigned i = 0; i < PerThread; ++i) {
    mine.most = fmaxf(mine.most, kept[i]);
  }
#pragma unroll
  for (unsigned i = 0; i < PerThread; ++i) {
    kept[i] = expf(kept[i] - mine.most);
    mine.sum += kept[i];
  }
  const summary row = across_block(mine, merge{});
  const float scale = expf(mine.most - row.most) / row.sum;
#pragma unroll
  for (unsigned i = 0; i < PerThread; ++i) {
    kept[i] *= scale;
  }

#pragma unroll
  for (unsigned i = 0; i < PerThread; i += width) {
    if (Pack pack; column(i) < all.length) {
      memcpy(&pack, &kept[i], sizeof pack);
      *reinterpret_cast<Pack*>(&out[column(i)]) = pack;
    }
  }
}

template <auto Kernel, std::size_t RowsPerBlock = 1>
void softmax_with(cuda::stream_ref stream, rows all) {
  const auto blocks = cuda::grid_dims(cuda::ceil_div(all.count, RowsPerBlock));
  cuda::launch(stream, cuda::make_config(blocks, cuda::block_dims<threads>()), Kernel, all);
}

// Registers are allotted when a kernel is compiled, so there is one for each range of lengths.
template <unsigned PerThread = 8>
void in_one_pass(cuda::stream_ref stream, rows all) {
  if constexpr (PerThread > 128) {
    softmax_with<online>(stream, all);
  } else if (all.length > PerThread * threads) {
    in_one_pass<4 * PerThread>(stream, all);
  } else if (all.length % 4 == 0 && cuda::is_aligned(all.in, 16) && cuda::is_aligned(all.out, 16)) {
    softmax_with<in_registers<float4, PerThread>>(stream, all);
  } else {
    softmax_with<in_registers<float, PerThread>>(stream, all);
  }
}

// The test.
void softmax(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 2, .host = 3});
  const unsigned side = static_cast<unsigned>(std::sqrt(n)) | 1U;
  const proof::scores<rows> square{run, side, side, side};
  const auto show = [&](const char* step, auto work) {
    run.step("{}", step);
    square.expect(work);
  };
  show("1. A thread for each row", softmax_with<thread_per_row, threads>);
  show("2. A block for each row", softmax_with<block_per_row>);
  show("3. The maximum and the sum in one reading", softmax_with<online>);
  show("4. The row stays in registers", in_one_pass<>);
  for (const unsigned length : {2044U, 2049U, 8192U, 8195U, 32764U, 32769U}) {
    proof::scores<rows>{run, 5, length, length / threads}.expect(in_one_pass<>);
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, softmax);
}
