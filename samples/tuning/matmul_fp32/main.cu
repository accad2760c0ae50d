// Multiplies two matrices of floats in six ways. Each does more arithmetic for every value that it
// loads, or waits less for it, than the one before.
// A pass proves every element exactly, on ragged matrices and on whole tiles.
#include "1_direct.cuh"
#include "2_shared_tiles.cuh"
#include "3_register_tiles.cuh"
#include "4_double_buffer.cuh"
#include "proof.cuh"

#include <sample/sample.cuh>

constexpr auto with_register_tiles = with_patches<from_registers<false>>;
constexpr auto with_wide_loads = with_patches<from_registers<false>, from_registers<true>>;
constexpr auto with_two_buffers = with_patches<double_buffered<false>, double_buffered<true>>;

// The test.
void matmul_fp32(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 4, .host = 4});
  const proof::matrices<product> ragged{run, bench::ragged_shape(n), 0};
  const proof::matrices<product> whole{run, {256, 512, 80}, 1};
  const auto show = [&](const char* step, auto multiply) {
    run.step("{}", step);
    ragged.expect(multiply);
    whole.expect(multiply);
  };
  show("1. A thread for each element", directly<false>);
  show("2. A warp's threads take neighbouring columns", directly<true>);
  show("3. Tiles in shared memory", with_shared_tiles);
  show("4. A patch of the result in each thread's registers", with_register_tiles);
  show("5. Loads of 16 bytes, without bounds checks", with_wide_loads);
  show("6. Two buffers", with_two_buffers);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, matmul_fp32);
}
