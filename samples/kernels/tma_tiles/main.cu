// From Hopper on, one thread can have a whole tile of a matrix copied into shared memory, or out of
// it. A tensor map describes the matrix, so the hardware handles its edges and swizzles the tile.
// A pass proves the place of every word in a tile, the zeros past the edges, and a clipped store.
#include <sample/sample.cuh>

#include <cuda.h>
#include <cuda/barrier>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/ptx>

#include <array>
#include <cmath>

// A barrier has a constructor, which shared memory never runs. init() does its work.
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace ptx = cuda::ptx;
constexpr unsigned width = 32; // 128 bytes, which is what the swizzle spans
constexpr unsigned height = 128;
constexpr unsigned threads = 256;

void check(cudaError_t status,
           cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

CUtensorMap describe(unsigned* matrix, std::size_t rows, std::size_t columns) {
  const std::array<cuuint64_t, 2> extents{columns, rows}; // the fastest dimension comes first
  const cuuint64_t pitch = columns * sizeof(unsigned);    // a multiple of 16
  const std::array box{width, height};
  const std::array steps{1U, 1U};
  CUtensorMap map{};
  void* encode = nullptr; // asking the runtime for it saves linking the driver
  check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000,
                                         cudaEnableDefault));
  check(static_cast<cudaError_t>(reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
      &map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, matrix, extents.data(), &pitch, box.data(),
      steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
      CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
  return map;
}

// Adds 1 to a tile. `seen`, unless it is null, gets the tile as it lay in shared memory.
__global__ void increment_tile(const __grid_constant__ CUtensorMap in,
                               const __grid_constant__ CUtensorMap out, unsigned* seen) {
  alignas(1024) __shared__ unsigned tile[height * width]; // the swizzle follows the address
  __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
  const int corner[]{static_cast<int>(blockIdx.x * width), static_cast<int>(blockIdx.y * height)};
  if (threadIdx.x == 0) {
    init(&arrived, threads); // the copy reaches a barrier as a thread does, so this needs no fence
    cuda::device::barrier_expect_tx(arrived, sizeof tile);
    ptx::cp_async_bulk_tensor(ptx::space_shared, ptx::space_global, &tile[0], &in, corner,
                              cuda::device::barrier_native_handle(arrived));
  }
  __syncthreads();
  arrived.arrive_and_wait(); // for the threads, and for the bytes

  for (unsigned i = threadIdx.x; i < height * width; i += threads) {
    if (seen != nullptr) {
      seen[(cuda::block.rank(cuda::grid) * height * width) + i] = tile[i];
    }
    ++tile[i];
  }
  ptx::fence_proxy_async(ptx::space_shared); // or the copy could miss what the threads wrote
  __syncthreads();
  if (threadIdx.x == 0) {
    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &out, corner, &tile[0]);
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>{}); // the tile must outlive the copy
  }
}

void increment(cuda::stream_ref stream, unsigned* in, unsigned* out, unsigned rows,
               unsigned columns, unsigned* seen) {
  const dim3 tiles{cuda::ceil_div(columns, width), cuda::ceil_div(rows, height)};
  cuda::launch(stream, cuda::make_config(cuda::grid_dims(tiles), cuda::block_dims<threads>()),
               increment_tile, describe(in, rows, columns), describe(out, rows, columns), seen);
}

// The test.
void tma_tiles(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 1});
  const auto rows = static_cast<unsigned>(std::sqrt(n)) | 1U;
  const unsigned columns = cuda::round_up(rows, width) + 12;
  const std::size_t count = std::size_t{rows} * columns;
  const std::size_t covered =
      std::size_t{cuda::round_up(rows, height)} * cuda::round_up(columns, width);
  const sample::pattern data = run.pattern(0);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto in = cuda::make_buffer<unsigned>(stream, pool.as_ref(), count, cuda::no_init);

  const sample::output<unsigned> out{run, stream, pool.as_ref(), count};
  const sample::output<unsigned> seen{run, stream, pool.as_ref(), covered};
  cuda::launch(stream, sample::distribute<256>(count), sample::write_pattern{}, data, in);

  run.step("1. Load and store each tile of a {} x {} matrix", rows, columns);
  increment(stream, in.data(), out.data(), rows, columns, seen.data());
  out.expect("the matrix", [&](std::size_t i) { return data(i) + 1; });

  run.step("2. In shared memory, each row's pieces of 16 bytes were swizzled");
  seen.expect("the tiles", [&, across = cuda::ceil_div(columns, width)](std::size_t i) {
    const std::size_t tile = i / width / height;
    const std::size_t row = (tile / across * height) + (i / width % height);
    const std::size_t column = (tile % across * width) + ((i % width) ^ (row % 8 * 4));
    return row < rows && column < columns ? data((row * columns) + column) : 0;
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, tma_tiles);
}
