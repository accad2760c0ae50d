#pragma once

#include <sample/current_device.cuh>

#include <cuda/memory_resource>

#include <cstddef>

namespace sample {

/// A memory resource over cudaMalloc, which CCCL lacks. A virtual GPU may have no pools, and a test
/// of its hardware must run all the same. For pinned memory, cuda::mr has a legacy resource.
struct plain_memory {
  cuda::device_ref device;

  [[nodiscard]] void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) const {
    const current_device scope{device};
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return memory;
  }
  static void deallocate_sync(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    cudaFree(memory);
  }

  bool operator==(const plain_memory& other) const { return device == other.device; }
  friend void get_property(const plain_memory& /*self*/, cuda::mr::device_accessible /*has*/) {}
  using default_queries = cuda::mr::properties_list<cuda::mr::device_accessible>;
};

} // namespace sample
