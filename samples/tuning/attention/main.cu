// Attention gives each query a mix of all the values, weighted by a softmax of how well it matches
// their keys. Fusing the three steps keeps the table of those scores out of memory altogether.
// A pass proves every element within a bound on its rounding, at lengths that no tile divides.
#include "1_tiles.cuh"
#include "2_unfused.cuh"
#include "3_fused.cuh"
#include "4_hopper.cuh"
#include "5_specialized.cuh"
#include "proof.cuh"

#include <sample/sample.cuh>

// The test.
void attention(const sample::context& run) {
  const std::size_t n = run.elements<float>({.device = 4, .host = 1, .default_bytes = 1U << 20U});
  const proof::sequences<heads> sized{run, 3, std::min(static_cast<int>(std::sqrt(n)) | 1, 4099)};
  const proof::sequences<heads> fixed{run, 2, 394}; // more tiles than the ring holds
  const auto show = [&](const char* step, auto work) {
    run.step("{}", step);
    sized.expect(work);
    fixed.expect(work);
  };
  show("1. Three kernels, and a table of scores", unfused);
  show("2. One kernel, with an online softmax", fused);
  if (!can_use_wgmma()) {
    run.note("steps 3 and 4 are left out: they need a Hopper GPU, and a build for sm_90a");
    return;
  }
  show("3. TMA, wgmma and specialized warps", on_hopper<false>);
  show("4. The softmax overlaps a product", on_hopper<true>);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, attention);
}
