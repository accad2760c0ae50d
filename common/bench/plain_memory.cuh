// Memory resources over cudaMalloc and cudaMallocHost. A virtual GPU may have no pools, and a test
// of its hardware must run all the same.
#pragma once

#include <sample/c_api.cuh>

#include <cuda/memory_resource>
#include <cuda/stream>

#include <cstddef>
#include <exception>
#include <type_traits>

namespace bench {

template <cudaError_t (*Allocate)(void**, std::size_t), cudaError_t (*Free)(void*), class... Access>
struct unpooled {
  cuda::device_ref device;

  [[nodiscard]] void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) const {
    const sample::current_device scope{device};
    void* memory = nullptr;
    sample::check(Allocate(&memory, bytes));
    return memory;
  }
  void deallocate_sync(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) const {
    Free(memory);
  }

  [[nodiscard]] void* allocate(cuda::stream_ref /*stream*/, std::size_t bytes,
                               std::size_t alignment) const {
    return allocate_sync(bytes, alignment);
  }
  /// Without this a buffer would wait by itself, and drop an error that only its wait reports.
  /// Here such an error ends the program, unless another is already on its way.
  void deallocate(cuda::stream_ref stream, void* memory, std::size_t bytes,
                  std::size_t alignment) const {
    const cudaError_t waited = cudaStreamSynchronize(stream.get());
    deallocate_sync(memory, bytes, alignment);
    if (std::uncaught_exceptions() == 0) {
      sample::check(waited);
    }
  }

  bool operator==(const unpooled& other) const { return device == other.device; }
  template <class Property>
    requires(std::is_same_v<Property, Access> || ...)
  friend void get_property(const unpooled& /*self*/, Property /*has*/) {}
  using default_queries = cuda::mr::properties_list<Access...>;
};

using plain_memory = unpooled<cudaMalloc, cudaFree, cuda::mr::device_accessible>;
using plain_pinned_memory =
    unpooled<cudaMallocHost, cudaFreeHost, cuda::mr::device_accessible, cuda::mr::host_accessible>;

} // namespace bench
