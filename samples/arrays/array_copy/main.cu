// A CUDA array has an opaque layout, made for textures, and is reached only by copies. With an
// array on either side, cudaMemcpy3D counts its extent and the array's position in elements.
// A pass proves that a tile went through every direction, and changed nothing around it.
#include <sample/sample.cuh>

#include <cuda/devices>

#include <cmath>
#include <utility>
#include <vector>

using array = sample::owner<cudaArray_t, cudaFreeArray>;

// One end of a copy: an array and a position in it, or a square of linear memory.
struct end {
  cudaArray_t array;
  cudaPos position;
  cudaPitchedPtr linear;
};

end in(const array& where, std::size_t x, std::size_t y) {
  return {where.get(), {x, y, 0}, {}};
}

end at(unsigned* memory, std::size_t side) {
  return {nullptr, {}, {memory, side * sizeof(unsigned), side, side}}; // the pitch is in bytes
}

void copy_square(cuda::stream_ref stream, end from, end to, std::size_t side) {
  const cudaMemcpy3DParms copy{from.array,  from.position, from.linear,     to.array,
                               to.position, to.linear,     {side, side, 1}, cudaMemcpyDefault};
  sample::check(cudaMemcpy3DAsync(&copy, stream.get()));
}

void array_copy(const sample::context& run) {
  namespace attr = cuda::device_attributes;
  const cuda::device_ref device = cuda::devices[run.device()];
  const auto side =
      static_cast<std::size_t>(std::sqrt(run.elements<unsigned>({.device = 5, .host = 3})));
  const std::size_t frame = side + 3; // the tile, and a border that must stay poison
  run.require(std::cmp_less_equal(frame, device.attribute(attr::max_texture_2d_height)),
              sample::format("an array of {} rows", frame));
  const sample::pattern data = run.pattern(0);
  std::vector<unsigned> tile = data.take(side * side);
  const cuda::stream stream{device};
  const sample::wait_on_throw waiting{stream}; // the vector must outlive the copy from it

  // Each element has two 16-bit channels. There is no fill for arrays, so poison is copied in.
  const auto make_array = [&] {
    array made;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<ushort2>();
    sample::check(cudaMallocArray(made.put(), &format, frame, frame));
    std::vector<unsigned> poison(frame * frame, sample::poison_word);
    copy_square(stream, at(poison.data(), frame), in(made, 0, 0), frame);
    stream.sync();
    return made;
  };
  const auto expect_tile = [&](const char* what, const array& where, std::size_t x0,
                               std::size_t y0) {
    std::vector<unsigned> seen(frame * frame);
    const std::size_t row = frame * sizeof(unsigned); // the 2-D calls count x in bytes
    stream.sync();
    sample::check(
        cudaMemcpy2DFromArray(seen.data(), row, where.get(), 0, 0, row, frame, cudaMemcpyDefault));
    run.expect_data(what, seen, seen.size(), [&](std::size_t i) {
      const std::size_t x = (i % frame) - x0; // wraps around to a huge value left of the tile
      const std::size_t y = (i / frame) - y0;
      return x < side && y < side ? data((y * side) + x) : sample::poison_word;
    });
  };

  run.step("1. Host to array, and array to host");
  const array first = make_array();
  cudaChannelFormatDesc format{};
  sample::check(cudaGetChannelDesc(&format, first.get()));
  run.expect(format.x == 16 && format.y == 16 && format.z == 0, "it has two 16-bit channels");
  copy_square(stream, at(tile.data(), side), in(first, 1, 1), side);
  expect_tile("the first array", first, 1, 1);

  run.step("2. Array to array");
  const array second = make_array();
  copy_square(stream, in(first, 1, 1), in(second, 2, 2), side);
  expect_tile("the second array", second, 2, 2);

  run.step("3. Array to device memory");
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), (tile.size() + sample::guard) * sizeof(unsigned)));
  const sample::guarded linear{run, stream,
                               cuda::std::span{memory.get(), tile.size() + sample::guard}};
  copy_square(stream, in(second, 2, 2), at(memory.get(), side), side);
  linear.expect("device memory", data);

  run.step("4. Device memory to array");
  const array third = make_array();
  copy_square(stream, at(memory.get(), side), in(third, 0, 2), side);
  expect_tile("the third array", third, 0, 2);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, array_copy);
}
