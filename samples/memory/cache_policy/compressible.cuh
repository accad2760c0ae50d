// The cache can also compress memory that was allocated for that. Only the virtual memory API can
// ask for it; virtual_memory teaches that API.
#pragma once

#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/std/span>

/// Let your kernels end before it does.
class mapped_memory {
public:
  mapped_memory(const CUmemAllocationProp& kind, std::size_t count) : count_{count} {
    std::size_t step = 0;
    sample::check(SAMPLE_DRIVER(cuMemGetAllocationGranularity)(&step, &kind,
                                                               CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    bytes_ = cuda::round_up(count * sizeof(unsigned), step);
    sample::owner<CUmemGenericAllocationHandle, SAMPLE_DRIVER(cuMemRelease)>
        memory; // the mapping will keep it alive
    sample::check(SAMPLE_DRIVER(cuMemCreate)(memory.put(), bytes_, &kind, 0));
    sample::check(SAMPLE_DRIVER(cuMemAddressReserve)(&base_, bytes_, 0, 0, 0));
    try {
      const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
      sample::check(SAMPLE_DRIVER(cuMemMap)(base_, bytes_, 0, memory.get(), 0));
      sample::check(SAMPLE_DRIVER(cuMemSetAccess)(base_, bytes_, &access, 1));
    } catch (...) {
      release();
      throw;
    }
  }
  mapped_memory(const mapped_memory&) = delete;
  mapped_memory& operator=(const mapped_memory&) = delete;
  ~mapped_memory() { release(); }

  [[nodiscard]] cuda::std::span<unsigned> words() const {
    return {reinterpret_cast<unsigned*>(base_), count_}; // NOLINT(performance-no-int-to-ptr)
  }

private:
  void release() const {
    SAMPLE_DRIVER(cuMemUnmap)(base_, bytes_);
    SAMPLE_DRIVER(cuMemAddressFree)(base_, bytes_);
  }

  CUdeviceptr base_ = 0;
  std::size_t bytes_ = 0;
  std::size_t count_;
};

/// What the driver really gave, for memory from any allocator that uses this API.
inline CUmemAllocationProp properties_of(void* address) {
  sample::owner<CUmemGenericAllocationHandle, SAMPLE_DRIVER(cuMemRelease)> memory;
  sample::check(SAMPLE_DRIVER(cuMemRetainAllocationHandle)(memory.put(), address));
  CUmemAllocationProp given{};
  sample::check(SAMPLE_DRIVER(cuMemGetAllocationPropertiesFromHandle)(&given, memory.get()));
  return given;
}

/// Calls use(output) with n words of such memory, if the GPU has it.
void with_compressible(const sample::context& run, cuda::stream_ref stream, std::size_t n,
                       const auto& use) {
  const cuda::device_ref device = stream.device();
  int supported = 0;
  sample::check(SAMPLE_DRIVER(cuDeviceGetAttribute)(
      &supported, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, device.get()));
  if (supported == 0) {
    return;
  }
  run.step("3. Ask for compressible memory, which saves bandwidth and no space");
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, device.get()};
  kind.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  const mapped_memory compressible{kind, n + sample::guard};
  const sample::wait_on_throw waiting{stream}; // unmapping does not wait for kernels
  const CUmemAllocationProp given = properties_of(compressible.words().data());
  run.expect_equal("its GPU", given.location.id, device.get());
  run.note("compression was {}", given.allocFlags.compressionType != 0 ? "granted" : "declined");
  use(sample::guarded{run, stream, compressible.words()});
}
