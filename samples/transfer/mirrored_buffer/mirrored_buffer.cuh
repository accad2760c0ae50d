// A typed pair of pinned host memory and device memory that knows which side is current.
// The interface is in basic_mirror.hpp. The two files need only CCCL.
#pragma once

#include "basic_mirror.hpp"

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/memory_pool>
#include <cuda/stream>

#include <cstdint>

/// The stream, which cannot be the default one, and the pool must outlive the mirror.
template <class T>
struct cuda_backend {
  template <class U>
  using span = cuda::std::span<U>;
  using stream_ref = cuda::stream_ref;
  using event = cuda::event;

  struct memory {
    cuda::device_buffer<T> device;
    cuda::buffer<T, cuda::mr::host_accessible, cuda::mr::device_accessible> host;
    cuda::stream side_stream;
  };

  stream_ref stream;
  cuda::device_memory_pool_ref pool;

  [[nodiscard]] std::unique_ptr<memory> allocate(std::size_t size) const {
    if (size > PTRDIFF_MAX / sizeof(T)) {
      throw std::length_error{"the mirror's size in bytes would overflow"};
    }
    // The device side is first, so that an absurd size fails before it pins the host's memory.
    auto device = cuda::make_buffer<T>(stream, pool, size, cuda::no_init);
    auto host = cuda::make_buffer<T, cuda::mr::host_accessible, cuda::mr::device_accessible>(
        stream, cuda::pinned_default_memory_pool(), size, cuda::no_init);
    stream.sync(); // a pool's memory is ours only once the stream has come this far
    return std::make_unique<memory>(std::move(device), std::move(host),
                                    cuda::stream{stream.device()});
  }

  static void copy(stream_ref on, span<const T> from, span<T> to) {
    if (!from.empty()) {
      cuda::copy_bytes(on, from, to, {.src_access_order = cuda::source_access_order::stream});
    }
  }

  /// CUDA has no memmove.
  void copy_overlapping(span<const T> from, span<T> to) const {
    auto aside = cuda::make_buffer<T>(stream, pool, from.size(), cuda::no_init);
    copy(stream, from, aside);
    copy(stream, aside, to);
  }

  /// For a destructor, which can report nothing.
  void wait_quietly(stream_ref other) const noexcept { cudaStreamSynchronize(other.get()); }
};

/// mirrored_buffer<float> weights{{stream, pool.as_ref()}, 1000};
template <class T>
using mirrored_buffer = basic_mirror<T, cuda_backend<T>>;
