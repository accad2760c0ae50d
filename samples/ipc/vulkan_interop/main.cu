// Vulkan can export its memory and its semaphores as file descriptors, and CUDA can import them.
// Both then work on the same bytes, and take turns by one counter, with no wait on the host.
// A pass proves that data went from a CUDA kernel, through a Vulkan copy, and back to CUDA.
#include "vulkan_side.hpp"

#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <unistd.h>

// An import takes the descriptor over, but only if it succeeds.
void check_import(cudaError_t status, int fd) {
  if (status != cudaSuccess) {
    close(fd);
  }
  sample::check(status);
}

auto import_memory(int fd, std::size_t size) {
  cudaExternalMemoryHandleDesc what{};
  what.type = cudaExternalMemoryHandleTypeOpaqueFd;
  what.handle.fd = fd;
  what.size = size;
  sample::owner<cudaExternalMemory_t, cudaDestroyExternalMemory> memory;
  check_import(cudaImportExternalMemory(memory.put(), &what), fd);
  return memory;
}

auto import_semaphore(int fd) {
  cudaExternalSemaphoreHandleDesc what{};
  what.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
  what.handle.fd = fd;
  sample::owner<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore> semaphore;
  check_import(cudaImportExternalSemaphore(semaphore.put(), &what), fd);
  return semaphore;
}

void vulkan_interop(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute<cudaDevAttrTimelineSemaphoreInteropSupported>() != 0,
              "timeline semaphores");
  const std::size_t n = run.elements<unsigned>({.device = 2, .host = 1});
  const std::size_t bytes = n * sizeof(unsigned);
  const std::size_t count = (2 * n) + sample::guard; // a source, and then a target

  run.step("1. Vulkan: make a buffer and a semaphore on the same GPU");
  cudaDeviceProp properties{};
  sample::check(cudaGetDeviceProperties(&properties, device.get()));
  const vulkan::device gpu{run, properties.uuid.bytes};
  vulkan::side vulkan{gpu, count * sizeof(unsigned)};

  run.step("2. Import both, and map the memory");
  const auto memory = import_memory(vulkan.export_memory(), vulkan.allocated());
  const auto semaphore = import_semaphore(vulkan.export_semaphore());
  cudaExternalSemaphore_t timeline = semaphore.get();
  cudaExternalMemoryBufferDesc whole{};
  whole.size = count * sizeof(unsigned);
  sample::owner<void*, cudaFree> mapping;
  sample::check(cudaExternalMemoryGetMappedBuffer(mapping.put(), memory.get(), &whole));
  const cuda::std::span words{static_cast<unsigned*>(mapping.get()), count};

  const cuda::stream writer{device};
  const cuda::stream reader{device};
  auto host = cuda::make_buffer<unsigned>(reader, cuda::pinned_default_memory_pool(), count - n,
                                          cuda::no_init);
  // On a throw these act from the last to the first, which is the order of the work.
  const sample::wait_on_throw reading{reader};
  const sample::finally release{[&] { vulkan.finish(1); }}; // a queue's wait has no deadline
  const sample::wait_on_throw writing{writer};
  const sample::guarded target{run, writer, words.subspan(n)};

  run.step("3. CUDA writes and counts to 1; Vulkan waits, copies and counts to 2");
  cuda::launch(writer, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0),
               words.first(n));
  cudaExternalSemaphoreSignalParams written{};
  written.params.fence.value = 1;
  sample::check(cudaSignalExternalSemaphoresAsync(&timeline, &written, 1, writer.get()));
  vulkan.copy(1, {.srcOffset = 0, .dstOffset = bytes, .size = bytes});

  run.step("4. CUDA waits for 2, and downloads");
  cudaExternalSemaphoreWaitParams copied{};
  copied.params.fence.value = 2;
  sample::check(cudaWaitExternalSemaphoresAsync(&timeline, &copied, 1, reader.get()));
  cuda::copy_bytes(reader, words.subspan(n), host,
                   {.src_access_order = cuda::source_access_order::stream});
  run.expect(vulkan.reaches(2), "the semaphore reached 2");
  reader.sync();
  target.expect_on_host("what Vulkan copied", host, run.pattern(0));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, vulkan_interop);
}
