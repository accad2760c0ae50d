// A kernel that signs its data with the SM that wrote it, and the reading of those signatures.
#pragma once

#include <sample/sample.cuh>

#include <cuda/ptx>

#include <set>

namespace proof {

// The SM's id goes into both halves of the word, so that damage cannot pass for another id.
inline constexpr unsigned both_halves = 0x10001;

struct sign {
  __device__ void operator()(sample::pattern data, cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = data(i) ^ (cuda::ptx::get_sreg_smid() * both_halves);
    }
  }
};

/// Checks what `sign` wrote in blocks of 256. Returns the SMs that it used.
inline std::set<unsigned> signers(const sample::guarded<unsigned>& out, sample::pattern data) {
  const auto seen = out.download();
  const auto sm_of = [&](std::size_t i) { return (seen[i] ^ data(i)) & 0xFFFFU; };
  out.expect_on_host("the data", seen,
                     [&](std::size_t i) { return data(i) ^ (sm_of(i) * both_halves); });
  std::set<unsigned> used;
  for (std::size_t i = 0; i < out.span().size(); i += 256) { // a block stays on one SM
    used.insert(sm_of(i));
  }
  return used;
}

inline void expect_at_most(const sample::context& run, const std::set<unsigned>& used,
                           unsigned most) {
  run.expect(used.size() <= most, "it ran on {} of its {} SMs", used.size(), most);
}

} // namespace proof
