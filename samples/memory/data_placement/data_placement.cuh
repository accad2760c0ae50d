// Data whose place is chosen at run time: ordinary host memory, pinned, one GPU's, or managed.
// This file needs only CCCL.
#pragma once

#include <cuda/algorithm>
#include <cuda/devices>
#include <cuda/memory_pool>
#include <cuda/memory_resource>
#include <cuda/stream>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

enum class memory_kind : std::uint8_t { host, pinned, device, managed };

struct location {
  memory_kind kind{};
  int device = 0; // the ordinal for memory_kind::device, and 0 for the others

  auto operator<=>(const location&) const = default;
};

inline std::string to_string(location where) {
  switch (where.kind) {
  case memory_kind::host:
    return "host";
  case memory_kind::pinned:
    return "pinned";
  case memory_kind::device:
    return "device " + std::to_string(where.device);
  default:
    return "managed";
  }
}

/// CCCL has no resource for ordinary host memory. These five members make one.
struct heap_resource {
  // NOLINTBEGIN(readability-convert-member-functions-to-static): any_resource cannot call those
  void* allocate_sync(std::size_t bytes, std::size_t alignment) {
    return ::operator new(bytes, std::align_val_t{alignment});
  }
  void deallocate_sync(void* memory, std::size_t, std::size_t alignment) noexcept {
    ::operator delete(memory, std::align_val_t{alignment});
  }
  // NOLINTEND(readability-convert-member-functions-to-static)
  void* allocate(cuda::stream_ref, std::size_t bytes, std::size_t alignment) {
    return allocate_sync(bytes, alignment);
  }
  void deallocate(cuda::stream_ref stream, void* memory, std::size_t bytes,
                  std::size_t alignment) noexcept {
    if (cudaStreamQuery(stream.get()) != cudaSuccess) { // queued work may still use the memory
      cudaStreamSynchronize(stream.get());
    }
    deallocate_sync(memory, bytes, alignment);
  }
  bool operator==(const heap_resource&) const = default;
};

/// A location, and any resource that allocates there. any_resource<> erases the resource's type and
/// promises no access from either side, which is all that is known at compile time.
struct placement {
  location where;
  cuda::mr::any_resource<> resource;

  static placement host() { return {{memory_kind::host}, heap_resource{}}; }
  static placement pinned() { return {{memory_kind::pinned}, cuda::pinned_default_memory_pool()}; }
  static placement managed() {
    return {{memory_kind::managed}, cuda::managed_default_memory_pool()};
  }
  /// A pool of its own, which lives as long as any copy of the placement or any of its allocations.
  /// Before CCCL 3.4, device_default_memory_pool gives every GPU the same one.
  static placement device(cuda::device_ref gpu) {
    return {{memory_kind::device, gpu.get()},
            cuda::mr::make_shared_resource<cuda::device_memory_pool>(gpu)};
  }
};

enum class contents : std::uint8_t { unspecified, zeroed };

/// Bytes in some place. A copy of an allocation shares them, and the last owner frees them, in the
/// order of the stream. That must outlive every owner. Each call waits for its own work.
/// The stream's GPU must be the current device, and the one that device memory is placed on: a
/// pool is private to its GPU. To reach another GPU, go through pinned memory.
class allocation {
public:
  allocation(placement place, cuda::stream_ref stream, std::size_t bytes,
             contents initial = contents::unspecified)
      : block_{std::make_shared<block>(reachable(std::move(place), stream), stream, bytes)} {
    const bool zero = initial == contents::zeroed && bytes > 0;
    if (zero && where().kind == memory_kind::host) {
      std::memset(data(), 0, bytes);
    } else if (zero) {
      cuda::fill_bytes(stream, cuda::std::span{data(), bytes}, 0);
    }
    stream.sync();
  }

  [[nodiscard]] location where() const { return block_->place.where; }
  [[nodiscard]] std::size_t size() const { return block_->bytes; }
  [[nodiscard]] std::byte* data() const { return block_->memory; }

  void write(std::size_t offset, std::span<const std::byte> from) const {
    transfer(at(offset, from.size()), from.data(), from.size());
  }

  void read(std::size_t offset, std::span<std::byte> to) const {
    transfer(to.data(), at(offset, to.size()), to.size());
  }

  /// New memory with the same bytes.
  [[nodiscard]] allocation deep_copy(placement place) const {
    allocation copy{std::move(place), block_->stream, size()};
    transfer(copy.data(), data(), size());
    return copy;
  }

private:
  struct block {
    static constexpr std::size_t alignment = 256; // as cudaMalloc gives

    block(placement in, cuda::stream_ref on, std::size_t size)
        : place{std::move(in)}, stream{on}, bytes{size},
          memory{size == 0
                     ? nullptr
                     : static_cast<std::byte*>(place.resource.allocate(on, size, alignment))} {}
    block(const block&) = delete;
    block& operator=(const block&) = delete;
    ~block() {
      if (memory != nullptr) {
        place.resource.deallocate(stream, memory, bytes, alignment);
      }
    }

    placement place;
    cuda::stream_ref stream;
    std::size_t bytes;
    std::byte* memory;
  };

  static placement reachable(placement place, cuda::stream_ref stream) {
    if (place.where.kind == memory_kind::device && place.where.device != stream.device().get()) {
      throw std::invalid_argument{"memory on " + to_string(place.where) + " needs a stream there"};
    }
    return place;
  }

  [[nodiscard]] std::byte* at(std::size_t offset, std::size_t bytes) const {
    if (offset > size() || bytes > size() - offset) { // offset + bytes could wrap round
      throw std::out_of_range{std::to_string(bytes) + " bytes at offset " + std::to_string(offset) +
                              " do not fit in " + std::to_string(size()) + " on " +
                              to_string(where())};
    }
    return data() + offset;
  }

  // Not copy_bytes, which returns while it still uses pageable memory: if the sync then threw, the
  // copy could go on writing to a caller's freed vector.
  void transfer(void* to, const void* from, std::size_t bytes) const {
    const cudaError_t status =
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, block_->stream.get());
    if (status != cudaSuccess) {
      throw cuda::cuda_error{status, "cudaMemcpyAsync"};
    }
    block_->stream.sync();
  }

  std::shared_ptr<block> block_;
};
