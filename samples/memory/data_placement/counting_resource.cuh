#pragma once

#include <cuda/memory_resource>
#include <cuda/stream>

#include <cstddef>

/// Counts the stream-ordered allocations that are alive, and passes the work on.
struct counting_resource {
  cuda::mr::any_resource<> upstream;
  int* live;

  void* allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment) {
    void* memory = upstream.allocate(stream, bytes, alignment);
    ++*live;
    return memory;
  }
  void deallocate(cuda::stream_ref stream, void* memory, std::size_t bytes, std::size_t alignment) {
    upstream.deallocate(stream, memory, bytes, alignment);
    --*live;
  }
  void* allocate_sync(std::size_t bytes, std::size_t alignment) {
    return upstream.allocate_sync(bytes, alignment);
  }
  void deallocate_sync(void* memory, std::size_t bytes, std::size_t alignment) {
    upstream.deallocate_sync(memory, bytes, alignment);
  }
  bool operator==(const counting_resource& other) const { return live == other.live; }
};
