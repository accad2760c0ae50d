// The other process of a two-process sample.
#pragma once

#include <sample/context.hpp>

#include <unistd.h>

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace sample {

/// Owns a file descriptor.
class descriptor {
public:
  descriptor() = default;
  explicit descriptor(int fd) : fd_{fd} {}
  descriptor(descriptor&& other) noexcept : fd_{std::exchange(other.fd_, -1)} {}
  descriptor& operator=(descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~descriptor() {
    if (fd_ >= 0) {
      ::close(fd_);
    }
  }

  [[nodiscard]] int get() const { return fd_; }

private:
  int fd_ = -1;
};

/// Every wait is under the run's watchdog. If the child fails, dies or sends something unexpected,
/// the parent's next receive or join throws; if the parent dies, the kernel kills the child.
class partner {
public:
  /// In the parent: starts this program afresh, to run the child function given to sample::main.
  /// CUDA does not survive a plain fork. Declare the partner after whatever it borrows, so that a
  /// failure ends the child first.
  explicit partner(const context& run);

  /// In the child: the runner makes the parent's stand-in from the inherited socket.
  partner(const context& run, descriptor socket);

  partner(const partner&) = delete;
  partner& operator=(const partner&) = delete;
  ~partner();

  template <class T>
  void send(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    send_bytes(std::as_bytes(std::span{&value, 1}), -1);
  }

  template <class T>
  T receive() {
    static_assert(std::is_trivially_copyable_v<T>);
    T value{};
    receive_bytes(std::as_writable_bytes(std::span{&value, 1}), false);
    return value;
  }

  /// The other process gets a descriptor of its own for the same file.
  void send_descriptor(const descriptor& file) { send_bytes({}, file.get()); }
  descriptor receive_descriptor() { return receive_bytes({}, true); }

  /// Waits for the child to pass and exit. A parent that does not call this cannot pass.
  void join();

private:
  struct message;

  void send_bytes(std::span<const std::byte> bytes, int fd);
  descriptor receive_bytes(std::span<std::byte> bytes, bool with_descriptor);
  message next_message();

  session* session_;
  descriptor socket_;
  std::string child_step_;
};

} // namespace sample
