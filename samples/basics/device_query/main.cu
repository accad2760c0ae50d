// Lists the GPUs, their attributes and the versions of the software around them.
// A pass proves that a kernel runs, and that the GPU really has what its attributes promise.
#include <sample/owner.hpp>
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/ptx>

namespace {

namespace attr = cuda::device_attributes;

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

void describe(const sample::context& run, cuda::device_ref device) {
  cudaDeviceProp properties{}; // CCCL 3.2 has no attribute for the total memory
  sample::check(cudaGetDeviceProperties(&properties, device.get()));
  const auto capability = device.attribute(attr::compute_capability);

  run.note("GPU {}: {}", device.get(),
           std::string_view{device.name().data(), device.name().size()});
  run.note("  compute capability {}.{}, {} SMs, {} MiB of memory, {} KiB of L2",
           capability.major_cap(), capability.minor_cap(),
           device.attribute(attr::multiprocessor_count), properties.totalGlobalMem >> 20U,
           device.attribute(attr::l2_cache_size) / 1024);
  run.note("  memory pools: {}, managed memory: {}, IPC events: {}, ECC: {}",
           device.attribute(attr::memory_pools_supported), device.attribute(attr::managed_memory),
           device.attribute(attr::ipc_event_support), device.attribute(attr::ecc_enabled));
}

void device_query(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];

  run.step("1. Read the versions");
  int runtime = 0;
  int driver = 0;
  sample::check(cudaRuntimeGetVersion(&runtime));
  sample::check(cudaDriverGetVersion(&driver));
  run.note("nvcc {}.{}, runtime {}.{}, driver for CUDA {}.{}, CCCL {}.{}.{}", __CUDACC_VER_MAJOR__,
           __CUDACC_VER_MINOR__, runtime / 1000, runtime % 1000 / 10, driver / 1000,
           driver % 1000 / 10, CCCL_MAJOR_VERSION, CCCL_MINOR_VERSION, CCCL_PATCH_VERSION);
  run.expect_equal("the runtime's major version", runtime / 1000, __CUDACC_VER_MAJOR__);

  run.step("2. List the GPUs");
  for (const cuda::device_ref each : cuda::devices) {
    describe(run, each);
  }

  run.step("3. Launch the largest block that the attributes allow");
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

  run.step("4. Compare with what the kernel saw");
  const auto facts = sample::read_back(stream, seen);
  run.expect_equal("the kernel's argument", facts[token], echo);
  run.expect_equal("the warp size", static_cast<int>(facts[warp]),
                   device.attribute(attr::warp_size));
  run.expect_equal("the number of threads", facts[threads], most_threads);
  run.expect_equal("the size of shared memory", facts[shared_bytes], most_shared);
  run.expect_equal("the code's architecture", static_cast<int>(facts[architecture]),
                   run.code_architecture());
  run.expect(facts[has_sms] == 1, "there are ids for {} SMs", sms);
  run.expect_poison("the guard", std::span{facts}.subspan(fact_count));
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, device_query);
}
