// Shows that a GPU really has what its attributes promise, by asking a kernel what it sees.
#pragma once

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/ptx>

namespace proof {

enum fact : std::uint8_t { warp, threads, shared_bytes, has_sms, architecture, token, fact_count };

struct look_around {
  __device__ void operator()(unsigned sms, unsigned echo, cuda::std::span<unsigned> seen) const {
    const int arrived = __syncthreads_count(1);
    if (cuda::gpu_thread.rank(cuda::block) == 0) {
      seen[warp] = warpSize;
      seen[threads] = arrived;
      seen[shared_bytes] = cuda::ptx::get_sreg_dynamic_smem_size();
      seen[has_sms] = cuda::ptx::get_sreg_nsmid() >= sms ? 1 : 0; // SM ids may have gaps
      seen[token] = echo;
#ifdef __CUDA_ARCH__
      seen[architecture] = __CUDA_ARCH__ / 10;
#endif
    }
  }
};

inline void expect_attributes_to_hold(const sample::context& run, cuda::device_ref device) {
  namespace attr = cuda::device_attributes;
  const unsigned most_threads = device.attribute(attr::max_threads_per_block);
  const std::size_t most_shared = device.attribute(attr::max_shared_memory_per_block_optin);
  const unsigned sms = device.attribute(attr::multiprocessor_count);
  const unsigned echo = run.pattern(0)(0);

  // Not from a pool, so that this sample runs on any GPU.
  constexpr std::size_t count = fact_count + sample::guard;
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), count * sizeof(unsigned)));
  const cuda::std::span seen{memory.get(), count};
  const cuda::stream stream{device};
  cuda::fill_bytes(stream, seen, sample::poison);
  const auto config =
      cuda::make_config(cuda::grid_dims<1>(), cuda::block_dims(most_threads),
                        cuda::dynamic_shared_memory<char[]>(most_shared, cuda::non_portable));
  cuda::launch(stream, config, look_around{}, sms, echo, seen);

  const auto facts = sample::read_back(stream, seen);
  run.expect_equal("the kernel's argument", facts[token], echo);
  run.expect_equal("the warp size", static_cast<int>(facts[warp]),
                   device.attribute(attr::warp_size));
  run.expect_equal("the number of threads", facts[threads], most_threads);
  run.expect_equal("the size of shared memory", facts[shared_bytes], most_shared);
  cudaFuncAttributes code{};
  sample::check(cudaFuncGetAttributes(&code, sample::this_program.kernel));
  run.expect_equal("the code's architecture", static_cast<int>(facts[architecture]),
                   code.ptxVersion);
  run.expect(facts[has_sms] == 1, "there are ids for {} SMs", sms);
  run.expect_poison("the guard", std::span{facts}.subspan(fact_count));
}

} // namespace proof
