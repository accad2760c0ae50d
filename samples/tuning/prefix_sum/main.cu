// Gives each element the sum of itself and all before it, in four ways. Each reads and writes
// the array fewer times, or with less waiting, than the one before.
// A pass proves every element exactly, also where the array does not start at a multiple of 16.
#include "1_doubling.cuh"
#include "2_block_scan.cuh"
#include "3_three_passes.cuh"
#include "4_one_pass.cuh"
#include "proof.cuh"

#include <sample/sample.cuh>

// Each rung takes at least one element, and scratch for four floats more than that, which starts at
// a multiple of 8 bytes. The input, the output and the scratch must not overlap.
using small_tile = tile<1>;
using large_tile = tile<12>;

// The test.
void prefix_sum(const sample::context& run) {
  const proof::numbers aligned{run, run.elements<float>({.device = 3, .host = 2}), 0};
  const proof::numbers shifted{run, 900'011, 1}; // more tiles than a warp looks at in one go
  const auto show = [&](const char* step, auto scan) {
    run.step("{}", step);
    aligned.expect(scan);
    shifted.expect(scan);
  };
  show("1. Passes that double the distance", by_doubling);
  show("2. Three passes, with a scan in each block", in_three_passes<small_tile>);
  show("3. The same with larger tiles", in_three_passes<large_tile>);
  show("4. One pass, looking back", in_one_pass<large_tile>);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, prefix_sum);
}
