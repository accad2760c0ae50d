// A tensor core multiplies small tiles, which a whole warp holds in its registers as "fragments".
// The inputs are narrow, and the sums are kept in a wider type.
// A pass proves a matrix product in five formats, on small integers, for which each is exact.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

namespace {

namespace wmma = nvcuda::wmma;
constexpr unsigned depth = 8; // the tiles that are summed for each one of the result

// A fragment is loaded with whole floats, and the tensor cores are defined only for rounded ones.
__device__ void round_to_tf32(auto& fragment) {
  for (float& element : fragment.x) {
    element = wmma::__float_to_tf32(element);
  }
}

// An operand is Side x Inner, or Inner x Side. In memory it is `Stored`, and multiplied as `Used`.
template <class Stored, class Sum, int Side, int Inner, class Used = Stored>
struct format {
  using stored = Stored;
  using sum = Sum;
  static constexpr std::size_t side = Side;
  static constexpr std::size_t inner = Inner;

  // One warp for each tile of the result. The matrices are stored tile after tile.
  __device__ void operator()(const Stored* a, const Stored* b, Sum* product) const {
    const std::size_t tile = cuda::block.rank(cuda::grid);
    wmma::fragment<wmma::matrix_a, Side, Side, Inner, Used, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, Side, Side, Inner, Used, wmma::row_major> from_b;
    wmma::fragment<wmma::accumulator, Side, Side, Inner, Sum> total;
    wmma::fill_fragment(total, 0);
    for (unsigned k = 0; k < depth; ++k) {
      wmma::load_matrix_sync(from_a, &a[((tile * depth) + k) * side * inner], Inner);
      wmma::load_matrix_sync(from_b, &b[k * inner * side], Side);
      if constexpr (cuda::std::is_same_v<Used, wmma::precision::tf32>) {
        round_to_tf32(from_a);
        round_to_tf32(from_b);
      }
      wmma::mma_sync(total, from_a, from_b, total);
    }
    wmma::store_matrix_sync(&product[tile * side * side], total, Side, wmma::mem_row_major);
  }
};

__host__ __device__ int small(unsigned word) {
  return static_cast<int>(word % 31) - 15;
}

struct write_small {
  template <class T>
  __device__ void operator()(sample::pattern data, cuda::std::span<T> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      // A float falls just short of its integer, to which only a rounding to TF32 brings it back.
      const float scale = cuda::std::is_same_v<T, float> ? 1 - 0x1p-13F : 1;
      out[i] = static_cast<T>(static_cast<float>(small(data(i))) * scale);
    }
  }
};

template <class Format>
void multiply(const sample::context& run, cuda::stream_ref stream,
              cuda::device_memory_pool_ref pool, std::size_t n, std::size_t number) {
  using stored = typename Format::stored;
  using sum = typename Format::sum;
  constexpr std::size_t side = Format::side;
  constexpr std::size_t inner = Format::inner;
  const std::size_t tiles = cuda::ceil_div(n, side * side);
  const sample::pattern of_a = run.pattern(2 * number);
  const sample::pattern of_b = run.pattern((2 * number) + 1);

  auto a = cuda::make_buffer<stored>(stream, pool, tiles * depth * side * inner, cuda::no_init);
  auto b = cuda::make_buffer<stored>(stream, pool, depth * inner * side, cuda::no_init);
  auto memory =
      cuda::make_buffer<sum>(stream, pool, (tiles * side * side) + sample::guard, cuda::no_init);
  const sample::guarded product{run, stream, memory};
  cuda::launch(stream, sample::distribute<256>(a.size()), write_small{}, of_a, a);
  cuda::launch(stream, sample::distribute<256>(b.size()), write_small{}, of_b, b);
  cuda::launch(stream, sample::distribute<32>(32 * tiles), Format{}, a.data(), b.data(),
               memory.data());

  product.expect("the product", sample::pure{[&](std::size_t i) {
                   int total = 0;
                   for (std::size_t k = 0; k < depth * inner; ++k) {
                     const std::size_t row =
                         (((i / side / side * depth) + (k / inner)) * side) + (i / side % side);
                     total += small(of_a((row * inner) + (k % inner))) *
                              small(of_b((k * side) + (i % side)));
                   }
                   return static_cast<sum>(total);
                 }});
}

void tensor_cores(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<float>({.device = 10, .host = 2, .default_bytes = 400'012});
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. FP16, summed in float");
  multiply<format<__half, float, 16, 16>>(run, stream, pool.as_ref(), n, 1);
  run.step("2. BF16, summed in float");
  multiply<format<__nv_bfloat16, float, 16, 16>>(run, stream, pool.as_ref(), n, 2);
  run.step("3. TF32: floats, of which 10 bits of the fraction count");
  multiply<format<float, float, 16, 8, wmma::precision::tf32>>(run, stream, pool.as_ref(), n, 3);
  run.step("4. INT8, summed in int");
  multiply<format<signed char, int, 16, 16>>(run, stream, pool.as_ref(), n, 4);
  run.step("5. FP64");
  multiply<format<double, double, 8, 4>>(run, stream, pool.as_ref(), n, 5);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, tensor_cores);
}
