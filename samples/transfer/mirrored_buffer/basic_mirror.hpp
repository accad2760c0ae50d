// When to transfer, and what must wait for what, in a buffer that has a host and a device side.
// There is no CUDA here, so that it can be tested anywhere: mirrored_buffer.cuh supplies that.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

struct transfer_counts {
  std::size_t uploads = 0;
  std::size_t downloads = 0;
};

/// Ask for a span each time that you need one: it is good until the next call on the mirror, so a
/// kernel that works in place takes one device_read_write. Use a device span only in the backend's
/// stream. One thread at a time may use a mirror.
template <class T, class Backend>
class basic_mirror {
  static_assert(std::is_trivially_copyable_v<T>);

  template <class U>
  using span = typename Backend::template span<U>;

public:
  /// All elements are zero.
  basic_mirror(Backend backend, std::size_t size)
      : backend_{backend}, memory_{backend_.allocate(size)} {
    std::fill_n(host().data(), size, T{});
  }

  /// A mirror that was moved from can only be assigned to or destroyed.
  basic_mirror(basic_mirror&&) noexcept = default;
  basic_mirror& operator=(basic_mirror&& other) noexcept {
    std::swap(backend_, other.backend_);
    std::swap(memory_, other.memory_);
    std::swap(state_, other.state_);
    return *this;
  }

  ~basic_mirror() {
    if (memory_ && state_.prefetching) { // the memory is freed in the order of the caller's stream
      backend_.wait_quietly(memory_->side_stream);
    }
  }

  [[nodiscard]] std::size_t size() const { return host().size(); }

  /// Copies from another mirror's other side count too.
  [[nodiscard]] transfer_counts transfers() const { return state_.transfers; }

  span<const T> host_read() {
    if (!state_.on_host) {
      backend_.copy(stream(), device(), host());
      stream().sync();
      ++state_.transfers.downloads;
      state_.on_host = true;
    }
    return host();
  }

  span<T> host_read_write() {
    host_read();
    return host_write();
  }

  /// Transfers nothing, so the caller must write every element.
  span<T> host_write() {
    if (state_.host_in_use) {
      state_.host_in_use->sync();
      state_.host_in_use.reset();
    }
    state_.on_host = true;
    state_.on_device = false;
    return host();
  }

  span<const T> device_read() {
    join_prefetch();
    if (!state_.on_device) {
      upload(stream());
    }
    return device();
  }

  span<T> device_read_write() {
    device_read();
    return device_write();
  }

  /// Transfers nothing, so the caller must write every element.
  span<T> device_write() {
    join_prefetch();
    state_.on_host = false;
    state_.on_device = true;
    return device();
  }

  /// Starts the upload on the mirror's own stream, beside whatever the caller queues next.
  void prefetch() {
    if (!state_.on_device) {
      memory_->side_stream.wait(stream()); // kernels may still be reading the old data
      state_.prefetching = true;
      upload(memory_->side_stream);
    }
  }

  /// Copies a range of `source`, which may be this mirror, to the position `to`. It moves only that
  /// range, and across the bus only if the two are not current on the same side.
  void copy_from(basic_mirror& source, std::size_t from, std::size_t to, std::size_t count) {
    source.check_range(from, count);
    check_range(to, count);
    if (count == 0 || (this == &source && from == to)) {
      return;
    }
    // Write where the rest of this mirror is current. If there is no rest, or it is current on both
    // sides, follow the source. Then read from that same side, if the source has it.
    const bool either_side = count == size() || (state_.on_host && state_.on_device);
    const bool to_device = either_side ? source.state_.on_device : state_.on_device;
    const bool from_device = to_device ? source.state_.on_device : !source.state_.on_host;
    const span<const T> in = (from_device ? source.device() : source.host()).subspan(from, count);
    const span<T> out = (to_device ? device_write() : host_write()).subspan(to, count);

    if (!from_device && !to_device) {
      std::memmove(out.data(), in.data(), in.size_bytes());
    } else if (this == &source && std::max(from, to) - std::min(from, to) < count) {
      backend_.copy_overlapping(in, out);
    } else {
      copy_in_stream_of(source, in, out);
      if (!from_device) {
        source.state_.host_in_use = source.stream().record_event();
        ++state_.transfers.uploads;
      } else if (!to_device) {
        source.stream().sync();
        ++state_.transfers.downloads;
      }
    }
  }

  /// Keeps the elements that fit, and adds zeros. If it throws, the mirror is as it was.
  /// The zeros are on the host, so growing downloads elements that are only on the device.
  void resize(std::size_t new_size) {
    if (new_size != size()) {
      basic_mirror next{backend_, new_size};
      next.state_.transfers = state_.transfers;
      next.copy_from(*this, 0, 0, std::min(size(), new_size));
      *this = std::move(next);
    }
  }

private:
  using stream_type = typename Backend::stream_ref;

  [[nodiscard]] stream_type stream() const { return backend_.stream; }
  [[nodiscard]] span<T> host() const { return {memory_->host.data(), memory_->host.size()}; }
  [[nodiscard]] span<T> device() const { return {memory_->device.data(), size()}; }

  void check_range(std::size_t first, std::size_t count) const {
    if (first > size() || count > size() - first) { // first + count could wrap round
      throw std::out_of_range{"the range does not lie within the mirror"};
    }
  }

  void upload(stream_type on) {
    backend_.copy(on, host(), device());
    state_.host_in_use = on.record_event();
    ++state_.transfers.uploads;
    state_.on_device = true;
  }

  void join_prefetch() {
    if (state_.prefetching) {
      stream().wait(memory_->side_stream);
      state_.prefetching = false;
    }
  }

  // All copies that read a host side are then in one order, and one event covers them.
  void copy_in_stream_of(basic_mirror& source, span<const T> in, span<T> out) {
    source.join_prefetch();
    const bool two_streams = stream() != source.stream();
    if (two_streams) {
      source.stream().wait(stream());
    }
    backend_.copy(source.stream(), in, out);
    if (two_streams) {
      stream().wait(source.stream());
    }
  }

  struct state {
    bool on_host = true;
    bool on_device = false;
    bool prefetching = false;                             // and stream() has not waited for it
    std::optional<typename Backend::event> host_in_use{}; // after the last copy from the host side
    transfer_counts transfers{};
  };

  Backend backend_;
  std::unique_ptr<typename Backend::memory> memory_;
  state state_;
};
