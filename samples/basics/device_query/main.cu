// Lists the GPUs, their attributes and the versions of the software around them.
// A pass proves that a kernel runs, and that the GPU really has what its attributes promise.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>

namespace attr = cuda::device_attributes;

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

  run.step("3. Launch the largest block that the attributes allow, and ask it what it sees");
  proof::expect_attributes_to_hold(run, device);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, device_query);
}
