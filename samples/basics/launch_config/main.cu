// A launch configuration is one value: the shape of the grid, and options such as shared memory.
// A pass proves that each shape reached every element, and that threads shared their memory.
#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <cmath>

constexpr unsigned tile_size = 256;

// Both kernels write value(i) for each index i.
// rank(grid) counts block after block, so it is no row-major position. index(grid) gives x, y, z.
struct write_box {
  __device__ void operator()(auto value, dim3 box, cuda::std::span<unsigned> out) const {
    const auto at = cuda::gpu_thread.index_as<std::size_t>(cuda::grid);
    const std::size_t i = at.x + (box.x * (at.y + (box.y * at.z)));
    if (at.x < box.x && at.y < box.y && at.z < box.z && i < out.size()) {
      out[i] = value(i);
    }
  }
};

// A kernel that takes the configuration first gets its shared memory from it, as a typed span.
struct reverse_tiles {
  template <class Config>
  __device__ void operator()(Config config, auto value, cuda::std::span<unsigned> out) const {
    const cuda::std::span<unsigned> tile = cuda::dynamic_shared_memory(config);
    const auto thread = cuda::gpu_thread.rank(cuda::block, config);
    const auto i = cuda::gpu_thread.rank(cuda::grid, config);
    tile[thread] = value(i);
    __syncthreads(); // every thread must get here, so the bounds check comes later
    if (i < out.size()) {
      out[i] = tile[tile.size() - 1 - thread];
    }
  }
};

// The test.
void launch_config(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> target{run, stream, pool.as_ref(), n};
  const cuda::std::span out = target.span();

  run.step("1. A line of blocks");
  const auto line =
      cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
  cuda::launch(stream, line, sample::write_pattern{}, run.pattern(1), out);
  target.expect("the 1-D grid", run.pattern(1));
  // The short way to say that takes an int. The other lessons use a 64-bit twin,
  // sample::distribute.
  const auto short_line = cuda::distribute<256>(1000);
  run.expect_equal("the blocks for 1000 threads", cuda::block.count(cuda::grid, short_line), 4U);

  run.step("2. A square of blocks, then a cube");
  const auto side = static_cast<unsigned>(std::sqrt(n)) + 1;
  const auto square =
      cuda::make_config(cuda::grid_dims(dim3{cuda::ceil_div(side, 32U), cuda::ceil_div(side, 8U)}),
                        cuda::block_dims<32, 8>());
  cuda::launch(stream, square, write_box{}, run.pattern(2), dim3{side, side}, out);
  target.expect("the 2-D grid", run.pattern(2));

  const auto edge = static_cast<unsigned>(std::cbrt(n)) + 1;
  const unsigned blocks = cuda::ceil_div(edge, 8U);
  const auto cube =
      cuda::make_config(cuda::grid_dims(dim3{blocks, blocks, blocks}), cuda::block_dims<8, 8, 8>());
  cuda::launch(stream, cube, write_box{}, run.pattern(3), dim3{edge, edge, edge}, out);
  target.expect("the 3-D grid", run.pattern(3));

  run.step("3. Add dynamic shared memory to the line");
  const sample::pattern data = run.pattern(4);
  const auto shared = line.add(cuda::dynamic_shared_memory<unsigned[]>(tile_size));
  cuda::launch(stream, shared, reverse_tiles{}, data, out);
  target.expect("the reversed tiles", [&](std::size_t i) { return data(i ^ (tile_size - 1)); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, launch_config);
}
