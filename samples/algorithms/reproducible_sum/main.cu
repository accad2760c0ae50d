// Floating-point addition rounds, so a sum depends on its order, and so on the launch's shape. Tell
// CUB what you need: nothing, the same bits on each run, or the same bits on any GPU.
// A pass proves each level, and that the last gives the exact sum however the work is divided.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cub/device/device_reduce.cuh>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/memory_pool>
#include <cuda/memory_resource>

#include <algorithm>

namespace determinism = cuda::execution::determinism;

// The environment carries the stream, a pool for the scratch, and what is required of the result.
cudaError_t add_up(cuda::stream_ref stream, cuda::device_memory_pool_ref pool, auto level,
                   auto terms, std::size_t count, float* sum) {
  const cuda::std::execution::env environment{
      stream, cuda::std::execution::prop{cuda::mr::get_memory_resource, pool},
      cuda::execution::require(level)};
  return cub::DeviceReduce::Sum(terms, sum, count, environment);
}

// The test.
void reproducible_sum(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  // The last level takes at most 2^31 terms, with the zeros.
  const std::size_t n = std::min<std::size_t>(run.elements<float>({.host = 1}), 1U << 24U);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  auto memory = cuda::make_buffer<float>(stream, pool.as_ref(), 3 + sample::guard, cuda::no_init);
  const auto sum = [&](auto level, auto term, std::size_t count, std::size_t place) {
    sample::check(
        add_up(stream, pool.as_ref(), level, proof::terms(term), count, memory.data() + place));
  };

  run.step("1. Where nothing rounds, all three levels agree");
  const proof::easy_term easy{run.pattern(0)};
  const sample::guarded levels{run, stream, memory, 0x4B}; // the usual poison is a tiny float
  sum(determinism::not_guaranteed, easy, n, 0);            // atomics
  sum(determinism::run_to_run, easy, n, 1);                // a fixed tree
  sum(determinism::gpu_to_gpu, easy, n, 2);
  levels.expect("the three sums",
                [all = proof::in_integers(easy, n)](std::size_t /*level*/) { return all; });

  run.step("2. Where it does, only gpu_to_gpu gives the same bits for three shapes of launch");
  const sample::guarded shapes{run, stream, memory};
  for (std::size_t place = 0; const std::size_t stride : {1, 3, 100}) {
    const proof::hard_term hard{run.pattern(1), n, stride};
    sum(determinism::gpu_to_gpu, hard, n * stride, place++);
  }
  const float exact = proof::in_integers(proof::hard_term{run.pattern(1), n, 1}, n);
  shapes.expect("the three sums", [&](std::size_t /*shape*/) { return exact; });
  run.note("each is {}", exact);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, reproducible_sum);
}
