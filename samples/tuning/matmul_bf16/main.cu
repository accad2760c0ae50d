// Multiplies two BF16 matrices on the tensor cores, in eight ways. The arithmetic is the same in
// each, and the rungs differ in how they keep it fed. The last four need Hopper.
// A pass proves every element bit for bit, and that the padding of the rows was left alone.
#include "1_mma.cuh"
#include "2_shared_tiles.cuh"
#include "3_hopper.cuh"
#include "4_wgmma.cuh"
#include "5_specialized.cuh"

#include <bench/bf16_product.cuh>
#include <sample/sample.cuh>

// The test.
void matmul_bf16(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 2, .host = 3});
  const bench::bf16_product<matrix> ragged{run, bench::ragged_shape(n), 0};
  // More tiles than a GPU has SMs, a second band of them, and more slices than the ring holds.
  const bench::bf16_product<matrix> wide{run, {2309, 2056, 261}, 1};
  const auto show = [&](const char* step, auto multiply) {
    run.step("{}", step);
    ragged.expect(multiply);
    wide.expect(multiply);
  };
  show("1. mma, from global memory", with_mma);
  show("2. Slices in shared memory", with_shared_tiles<false, 1>);
  show("3. Swizzled slices", with_shared_tiles<true, 1>);
  show("4. A ring of three slices", with_shared_tiles<true, 3>);
  if (!can_use_wgmma()) {
    run.note("steps 5 to 8 are left out: they need a Hopper GPU, and a build for sm_90a");
    return;
  }
  show("5. TMA and wgmma", with_wgmma);
  show("6. Specialized warps", with_specialized_warps<false>);
  show("7. Persistent blocks", with_specialized_warps<true>);
  show("8. Pairs of blocks, which share their copies", with_specialized_warps<true, 2>);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, matmul_bf16);
}
