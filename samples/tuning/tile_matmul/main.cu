// In CUDA Tile C++, a kernel describes what one block does to whole tiles. The compiler chooses the
// threads, the shared memory, the copies and the tensor core instructions.
// A pass proves the product of matmul_bf16 bit for bit, on matrices that no tile divides.
#include <bench/bf16_product.cuh>
#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda_bf16.h>
#include <cuda_tile.h>

namespace ct = cuda::tiles;
using bf16 = __nv_bfloat16;

// Each row starts at a multiple of 16 bytes, `pitch` elements after the one before.
template <class T>
struct matrix {
  T* data;
  int rows, columns;
  std::size_t pitch;
};

// A matrix as a grid of tiles. The compiler can copy 16 bytes at a time only if it is promised that
// the rows start and end at multiples of that.
template <int Rows, int Columns, bool Aligned, class T>
__tile__ auto tiles_of(T* data, int rows, int columns, int pitch) {
  if constexpr (Aligned) {
    data = ct::assume_aligned<16>(data);
    columns = ct::assume_divisible<8>(columns);
    pitch = ct::assume_divisible<8>(pitch);
  }
  const ct::layout_right_padded_mapping layout{ct::extents{rows, columns}, pitch};
  return ct::partition_view{ct::tensor_span{data, layout}, ct::shape<Rows, Columns>{}};
}

// c = a times the transpose of b. TMA is turned off: see Pitfalls in the README.
template <int Rows, int Columns, bool Aligned>
__tile_global__ void multiply(const bf16* __restrict__ a, const bf16* __restrict__ b,
                              bf16* __restrict__ c, int m, int n, int k, int a_pitch, int b_pitch,
                              int c_pitch) {
  constexpr int depth = 64;
  const auto of_a = tiles_of<Rows, depth, Aligned>(a, m, k, a_pitch);
  const auto of_b = tiles_of<Columns, depth, Aligned>(b, n, k, b_pitch);
  const auto of_c = tiles_of<Rows, Columns, Aligned>(c, m, n, c_pitch);
  const int down = static_cast<int>(ct::bid().x);
  const int across = static_cast<int>(ct::bid().y);

  auto sums = ct::zeros<ct::tile<float, ct::shape<Rows, Columns>>>();
  for (const int step : ct::irange(0, (k + depth - 1) / depth)) {
    ct::tile<bf16, ct::shape<Rows, depth>> from_a;
    ct::tile<bf16, ct::shape<Columns, depth>> from_b;
    [[cutile::hint(0, allow_tma = false)]] from_a = of_a.load_masked(down, step);
    [[cutile::hint(0, allow_tma = false)]] from_b = of_b.load_masked(across, step);
    sums = ct::mma(from_a, ct::transpose(from_b), sums);
  }
  [[cutile::hint(0, allow_tma = false)]] of_c.store_masked(ct::element_cast<bf16>(sums), down,
                                                           across);
}

template <int Rows, int Columns, bool Aligned>
void with_tiles(cuda::stream_ref stream, matrix<const bf16> a, matrix<const bf16> b,
                matrix<bf16> c) {
  const dim3 grid(cuda::ceil_div(c.rows, Rows), cuda::ceil_div(c.columns, Columns));
  if constexpr (Aligned) {
    if (a.columns % 8 != 0 || c.columns % 8 != 0) { // the promise would be false
      with_tiles<64, 64, false>(stream, a, b, c);
      return;
    }
  }
  multiply<Rows, Columns, Aligned><<<grid, 1, 0, stream.get()>>>(
      a.data, b.data, c.data, c.rows, c.columns, a.columns, static_cast<int>(a.pitch),
      static_cast<int>(b.pitch), static_cast<int>(c.pitch));
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status)};
  }
}

// The test.
void tile_matmul(const sample::context& run) {
  // Native tile code is for exactly one architecture, and only newer drivers can compile the rest.
  cudaFuncAttributes loaded{};
  const cudaError_t status = cudaFuncGetAttributes(&loaded, multiply<64, 64, false>);
  run.require(status != cudaErrorNoKernelImageForDevice && status != cudaErrorJitCompilerNotFound,
              "tile code that was built for this GPU", cudaGetErrorName(status));
  sample::check(status);

  const std::size_t n = run.elements<float>({.device = 2, .host = 3});
  const bench::bf16_product<matrix> ragged{run, bench::ragged_shape(n)};
  const bench::bf16_product<matrix> aligned{run, {301, 264, 200}, 1};
  const auto show = [&](const char* step, auto multiply) {
    run.step("{}", step);
    ragged.expect(multiply);
    aligned.expect(multiply);
  };
  show("1. Tiles of 64 x 64", with_tiles<64, 64, false>);
  show("2. Rows that are known to be aligned", with_tiles<64, 64, true>);
  show("3. Larger tiles", with_tiles<128, 128, true>);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, tile_matmul);
}
