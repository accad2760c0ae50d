// Moves ordinary heap memory to and from a GPU at close to the rate of pinned memory. The driver
// stages such copies on one thread; here several do, each with two pinned slots, so that it fills
// one while the other is on the bus. This file needs only CCCL.
#pragma once

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/memory_pool>
#include <cuda/stream>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <deque>
#include <future>
#include <span>
#include <stdexcept>
#include <vector>

/// Make one and keep it: pinning is slow. The pool must outlive it, and one thread at a time may
/// use it. A call first waits for the stream `after`, and returns once the data has arrived.
class stager {
public:
  stager(cuda::device_ref device, cuda::pinned_memory_pool_ref pool, unsigned threads,
         std::size_t slot_bytes = 3U << 20U)
      : stream_{device}, slot_bytes_{slot_bytes} {
    if (threads == 0 || slot_bytes == 0) {
      throw std::invalid_argument{"a stager needs a thread, and slots that are not empty"};
    }
    for (unsigned thread = 0; thread < threads; ++thread) {
      lanes_.emplace_back(stream_, pool, slot_bytes);
    }
    stream_.sync(); // now the host may use the slots
  }

  void upload(cuda::stream_ref after, std::span<const std::byte> host, std::span<std::byte> gpu) {
    share_out(after, host.size(), gpu.size(), [&](lane& mine, const auto& next_piece) {
      for (piece part = next_piece(); part.size > 0; part = next_piece()) {
        const std::span<std::byte> slot = mine.next_slot(part.size);
        std::memcpy(slot.data(), &host[part.first], part.size); // while the other slot is sent
        mine.copied.sync();                                     // that one will be filled next
        copy(mine, slot, gpu.subspan(part.first, part.size));
      }
      mine.copied.sync();
    });
  }

  void download(cuda::stream_ref after, std::span<const std::byte> gpu, std::span<std::byte> host) {
    share_out(after, gpu.size(), host.size(), [&](lane& mine, const auto& next_piece) {
      std::span<const std::byte> arrived;
      std::size_t its_place = 0;
      const auto deliver = [&] { // not std::ranges::copy, which g++ 12 makes a slower loop of
        if (!arrived.empty()) {
          std::memcpy(&host[its_place], arrived.data(), arrived.size());
        }
      };
      for (piece part = next_piece(); part.size > 0; part = next_piece()) {
        const std::span<std::byte> slot = mine.next_slot(part.size);
        copy(mine, gpu.subspan(part.first, part.size), slot);
        deliver(); // while this slot is on its way
        mine.copied.sync();
        arrived = slot;
        its_place = part.first;
      }
      deliver();
    });
  }

private:
  struct piece {
    std::size_t first;
    std::size_t size;
  };

  // What one thread has to itself.
  struct lane {
    lane(cuda::stream_ref stream, cuda::pinned_memory_pool_ref pool, std::size_t slot_bytes)
        : slots{stream, pool, 2 * slot_bytes, cuda::no_init}, copied{stream} {}

    std::span<std::byte> next_slot(std::size_t size) {
      offset = (slots.size() / 2) - offset;
      return {slots.data() + offset, size};
    }

    cuda::host_buffer<std::byte> slots;
    cuda::event copied; // after its latest copy
    std::size_t offset = 0;
  };

  static void check(cudaError_t status) {
    if (status != cudaSuccess) {
      throw cuda::cuda_error{status, "staging a copy"};
    }
  }

  void copy(lane& mine, std::span<const std::byte> from, std::span<std::byte> to) const {
    check(cudaMemcpyAsync(to.data(), from.data(), from.size(), cudaMemcpyDefault, stream_.get()));
    mine.copied.record(stream_);
  }

  // Threads take the next piece when they are free, so a slow core does not hold up the rest.
  template <class Work>
  void share_out(cuda::stream_ref after, std::size_t bytes, std::size_t room, const Work& work) {
    if (bytes > room) {
      throw std::invalid_argument{"the destination is smaller than the source"};
    }
    after.sync();
    std::atomic<std::size_t> taken = 0;
    const auto next_piece = [&] {
      const std::size_t first = std::min(taken.fetch_add(slot_bytes_), bytes);
      return piece{first, std::min(slot_bytes_, bytes - first)};
    };
    const int device = stream_.device().get();
    std::vector<std::future<void>> threads; // each is waited for, also if another has thrown
    for (std::size_t i = 0; i < std::min(lanes_.size(), cuda::ceil_div(bytes, slot_bytes_)); ++i) {
      threads.push_back(std::async(std::launch::async, [&, i] {
        check(cudaSetDevice(device)); // a new thread starts on GPU 0
        work(lanes_[i], next_piece);
      }));
    }
    try {
      for (std::future<void>& thread : threads) {
        thread.get();
      }
    } catch (...) {
      threads.clear();
      cudaStreamSynchronize(stream_.get()); // the caller may now free what a queued copy uses
      throw;
    }
  }

  cuda::stream stream_; // one for all threads: the bus idles while it changes between streams
  std::size_t slot_bytes_;
  std::deque<lane> lanes_;
};
