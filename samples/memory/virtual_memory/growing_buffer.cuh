// Device memory that grows in place, up to a size that is fixed at the start. Let your kernels
// end before it does.
#pragma once

#include <sample/driver.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/std/span>

#include <stdexcept>
#include <utility>
#include <vector>

class growing_buffer {
public:
  growing_buffer(cuda::device_ref device, std::size_t max_bytes) {
    kind_.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind_.location = {CU_MEM_LOCATION_TYPE_DEVICE, device.get()};
    sample::check(SAMPLE_DRIVER(cuMemGetAllocationGranularity)(&step_, &kind_,
                                                               CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    reserved_ = cuda::round_up(max_bytes, step_);
    sample::check(SAMPLE_DRIVER(cuMemAddressReserve)(&base_, reserved_, 0, 0, 0));
  }
  growing_buffer(const growing_buffer&) = delete;
  growing_buffer& operator=(const growing_buffer&) = delete;
  ~growing_buffer() {
    for (const auto& [address, bytes] : pieces_) {
      unmap_(address, bytes);
    }
    free_addresses_(base_, reserved_);
  }

  // If this throws, the buffer is as it was.
  void grow_by(std::size_t at_least) {
    if (at_least > reserved_ - size_) {
      throw std::length_error{"the buffer would outgrow its reserved addresses"};
    }
    const std::size_t bytes = cuda::round_up(at_least, step_);
    const CUdeviceptr address = base_ + size_;
    const auto map = SAMPLE_DRIVER(cuMemMap);
    const auto release = SAMPLE_DRIVER(cuMemRelease);
    const auto set_access = SAMPLE_DRIVER(cuMemSetAccess);
    pieces_.reserve(pieces_.size() + 1);

    CUmemGenericAllocationHandle memory = 0;
    sample::check(SAMPLE_DRIVER(cuMemCreate)(&memory, bytes, &kind_, 0));
    const CUresult mapped = map(address, bytes, 0, memory, 0);
    release(memory); // from here on, the mapping keeps it alive
    sample::check(mapped);

    const CUmemAccessDesc access{kind_.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    if (const CUresult opened = set_access(address, bytes, &access, 1); opened != CUDA_SUCCESS) {
      unmap_(address, bytes);
      sample::check(opened);
    }
    pieces_.emplace_back(address, bytes);
    size_ += bytes;
  }

  [[nodiscard]] cuda::std::span<unsigned> words() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return {reinterpret_cast<unsigned*>(base_), size_ / sizeof(unsigned)};
  }

private:
  decltype(&cuMemUnmap) unmap_ = SAMPLE_DRIVER(cuMemUnmap);
  decltype(&cuMemAddressFree) free_addresses_ = SAMPLE_DRIVER(cuMemAddressFree);
  CUmemAllocationProp kind_{};
  CUdeviceptr base_ = 0;
  std::size_t step_ = 0;
  std::size_t reserved_ = 0;
  std::size_t size_ = 0;
  std::vector<std::pair<CUdeviceptr, std::size_t>> pieces_;
};
