// A ring of slots in GPU memory, through which one process streams batches to another. To use it,
// copy it, with child_process.hpp and owner.hpp in a folder sample/. Each end is for one thread,
// and takes a connected Unix socket of the type SOCK_SEQPACKET, which it closes.
#pragma once

#include "sample/child_process.hpp"

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/memory_pool>

#include <poll.h>

#include <optional>

namespace ipc {

using bytes = cuda::std::span<std::byte>;

/// The other process has died, or has destroyed its end before the stream was finished.
struct peer_gone : std::runtime_error {
  peer_gone() : runtime_error{"the other end of the ring has gone"} {}
};

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status)};
  }
}

class ring_end {
protected:
  static constexpr auto as_file = cudaMemHandleTypePosixFileDescriptor;
  static constexpr std::size_t the_end = SIZE_MAX; // in place of a batch's size

  struct layout {
    cudaMemPoolPtrExportData memory;
    std::size_t slots, slot_bytes;
  };

  explicit ring_end(sample::descriptor socket) : socket_{std::move(socket)} {}

  template <class T>
  void send(const T& value, int file = -1) const {
    if (!sample::send_message(socket_.get(), {reinterpret_cast<const char*>(&value), sizeof value},
                              file)) {
      throw peer_gone{};
    }
  }

  template <class T>
  T receive(sample::descriptor* file = nullptr) const {
    sample::message got = sample::receive_message(socket_.get());
    if (got.bytes.size() != sizeof(T)) {
      throw peer_gone{};
    }
    if (file != nullptr) {
      *file->put() = got.file.release();
    }
    T value{};
    std::memcpy(&value, got.bytes.data(), sizeof value);
    return value;
  }

  // Each end records an event of its own for each slot, and watches the other's.
  void exchange_events(cuda::device_ref device) {
    for (std::size_t slot = 0; slot < shape_.slots; ++slot) {
      cudaIpcEventHandle_t handle{};
      check(cudaIpcGetEventHandle(
          &handle, ours_.emplace_back(device, cuda::event_flags::interprocess).get()));
      send(handle);
      cudaEvent_t opened = nullptr;
      check(cudaIpcOpenEventHandle(&opened, receive<cudaIpcEventHandle_t>()));
      theirs_.push_back(cuda::event::from_native_handle(opened));
    }
  }

  // The message says that the event has been recorded, and the event says that the work is done.
  void pass_slot(cuda::stream_ref stream, std::size_t size) {
    ours_[passed_++ % shape_.slots].record(stream);
    send(size);
  }

  // The host waits, since a stream that waited for a dead process's event might never go on.
  [[nodiscard]] bytes await_slot(std::size_t size) const {
    const std::size_t slot = passed_ % shape_.slots;
    for (long pause = 0; !has_hung_up({0, pause}); pause = 10'000) {
      if (theirs_[slot].is_done()) {
        return slot_at(slot).first(size);
      }
    }
    throw peer_gone{};
  }

  [[nodiscard]] bool has_hung_up(timespec patience) const {
    pollfd peer{socket_.get(), POLLRDHUP, 0};
    return ppoll(&peer, 1, &patience, nullptr) > 0;
  }

  // An end that leaves early gives the other a moment to stop using what is about to be freed.
  void take_leave() const {
    if (!finished_ && shutdown(socket_.get(), SHUT_WR) == 0) {
      static_cast<void>(has_hung_up({1, 0}));
    }
  }

  [[nodiscard]] bytes slot_at(std::size_t slot) const {
    return {first_ + (slot * stride()), shape_.slot_bytes};
  }
  [[nodiscard]] std::size_t stride() const { return cuda::round_up(shape_.slot_bytes, 256U); }

  sample::descriptor socket_;
  layout shape_{};
  std::byte* first_ = nullptr;
  std::size_t passed_ = 0;
  bool finished_ = false;
  std::vector<cuda::event> ours_, theirs_;
};

/// Use `stream` for all work on the slots. It must be on the current device, and outlive this.
class producer : ring_end {
public:
  producer(sample::descriptor socket, cuda::stream_ref stream, std::size_t slots,
           std::size_t slot_bytes)
      : ring_end{std::move(socket)}, stream_{stream},
        pool_{stream.device(), {.allocation_handle_type = as_file}} {
    if (slots == 0 || slots > 64 || slot_bytes == 0) { // so the socket can hold all the messages
      throw std::invalid_argument{"a ring has from 1 to 64 slots, of at least one byte"};
    }
    shape_ = {{}, slots, slot_bytes};
    first_ = memory_.emplace(stream, pool_.as_ref(), slots * stride(), cuda::no_init).data();
    stream.sync(); // the memory must exist before it is imported
    sample::descriptor file;
    check(cudaMemPoolExportToShareableHandle(file.put(), pool_.get(), as_file, 0));
    check(cudaMemPoolExportPointer(&shape_.memory, first_));
    send(shape_, file.get());
    exchange_events(stream.device());
  }

  ~producer() { take_leave(); }

  /// The slot to fill next. It blocks while the ring is full. Call it once for each publish().
  [[nodiscard]] bytes acquire() {
    return passed_ < shape_.slots ? slot_at(passed_) : await_slot(receive<std::size_t>());
  }

  /// The consumer gets the first `size` bytes, once all that is in the stream has run.
  void publish(std::size_t size) {
    if (size > shape_.slot_bytes) {
      throw std::length_error{"a batch is larger than its slot"};
    }
    pass_slot(stream_, size);
  }

  /// Returns when the consumer has had every batch, and has let go of the memory.
  void finish() {
    send(the_end);
    while (receive<std::size_t>() != the_end) {
    }
    finished_ = true;
  }

private:
  cuda::stream_ref stream_;
  cuda::device_memory_pool pool_;
  std::optional<cuda::device_buffer<std::byte>> memory_;
};

/// The same holds for its stream.
class consumer : ring_end {
public:
  consumer(sample::descriptor socket, cuda::stream_ref stream)
      : ring_end{std::move(socket)}, stream_{stream}, import_{nullptr, {stream}} {
    sample::descriptor file;
    shape_ = receive<layout>(&file);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a descriptor is passed by its value
    void* value = reinterpret_cast<void*>(std::intptr_t{file.get()});
    check(cudaMemPoolImportFromShareableHandle(pool_.put(), value, as_file, 0));
    cuda::device_memory_pool_ref{pool_.get()}.enable_access_from(stream.device());
    void* address = nullptr;
    check(cudaMemPoolImportPointer(&address, pool_.get(), &shape_.memory));
    import_.reset(first_ = static_cast<std::byte*>(address));
    exchange_events(stream.device());
  }

  ~consumer() {
    import_.reset();
    take_leave();
  }

  /// Blocks for the next batch. It gives nothing after the last, and must not be called again.
  [[nodiscard]] std::optional<bytes> next() {
    if (const auto size = receive<std::size_t>(); size != the_end) {
      return await_slot(size);
    }
    import_.reset(); // an importer must free before the exporter does
    stream_.sync();
    send(the_end);
    finished_ = true;
    return std::nullopt;
  }

  /// The producer may refill the slot, once all that is in the stream has run.
  void release() { pass_slot(stream_, shape_.slot_bytes); }

private:
  struct free_in {
    cuda::stream_ref stream;
    void operator()(std::byte* memory) const { cudaFreeAsync(memory, stream.get()); }
  };

  cuda::stream_ref stream_;
  sample::owner<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  std::unique_ptr<std::byte, free_in> import_;
};

} // namespace ipc
