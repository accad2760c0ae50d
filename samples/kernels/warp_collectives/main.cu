// The 32 lanes of a warp can exchange values in one instruction, with no memory and no barrier.
// Each call names the lanes that take part, and all of those must make the same call.
// A pass proves a shuffle, a vote, a match and a sum in every lane, with full and partial masks.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/ptx>
#include <cuda/std/bit>
#include <cuda/warp>

struct answers {
  unsigned neighbour; // the value of the next member
  unsigned odd_lanes; // a bit for each member whose value is odd
  unsigned same_top;  // a bit for each member whose top two bits are this lane's
  unsigned sum;

  bool operator==(const answers&) const = default;
};

// The first member after `lane`, going round.
__device__ int next_member(unsigned members, unsigned lane) {
  const unsigned later = members & ~((2U << lane) - 1);
  return cuda::std::countr_zero(later != 0 ? later : members);
}

struct collect {
  __device__ void operator()(cuda::std::span<const unsigned> values, bool everyone,
                             cuda::std::span<answers> out) const {
    const auto i = cuda::gpu_thread.rank(cuda::grid);
    const unsigned lane = cuda::ptx::get_sreg_laneid();
    const unsigned value = i < values.size() ? values[i] : 0;
    const bool takes_part = i < out.size() && (everyone || value % 3 != 0);

    // Ask who takes part before the branch. Inside it, __activemask() may see only some of them.
    const unsigned members = __ballot_sync(0xFFFFFFFF, takes_part ? 1 : 0);
    if (takes_part) {
      const int source = next_member(members, lane);
      out[i] = {.neighbour = cuda::device::warp_shuffle_idx(value, source, members),
                .odd_lanes = __ballot_sync(members, static_cast<int>(value % 2)),
                .same_top = __match_any_sync(members, value >> 30U),
                .sum = __reduce_add_sync(members, value)};
    } else if (i < out.size()) {
      out[i] = {};
    }
  }
};

// The test.
void warp_collectives(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<answers>({.device = 2, .host = 1, .default_bytes = 1'600'048});

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  for (const bool everyone : {true, false}) {
    run.step("{}",
             everyone ? "1. Every lane that has an element takes part" : "2. Only some lanes do");
    const sample::output<answers> out{run, stream, pool.as_ref(), n};
    const sample::pattern data = run.pattern(everyone ? 0 : 1);
    auto values = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
    cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, values);
    cuda::launch(stream, sample::distribute<256>(n), collect{}, values, everyone, out.span());
    out.expect("each lane's answers",
               [&](std::size_t i) { return proof::model<answers>(data, everyone, n, i); });
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, warp_collectives);
}
