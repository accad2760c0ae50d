// Carries one descriptor to a process that was started separately. It is a socket and not a file,
// because each side must learn when the other has finished or died. No wait here has a deadline,
// and none ends at a signal: an exporter that gave up would free memory that is still in use.
#pragma once

#include "tensor_descriptor.hpp"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <utility>
#include <vector>

namespace ipc {

class connection {
public:
  explicit connection(int fd) : fd_{fd} {
    if (fd < 0) {
      throw error{std::string{"cannot open a socket: "} + std::strerror(errno)};
    }
  }
  connection(connection&& other) noexcept : fd_{std::exchange(other.fd_, -1)} {}
  ~connection() {
    if (fd_ >= 0) {
      close(fd_);
    }
  }

  [[nodiscard]] int get() const { return fd_; }

  /// `other` names the other side, for the error.
  void send(std::span<const std::byte> bytes, const std::string& other) const {
    if (TEMP_FAILURE_RETRY(::send(fd_, bytes.data(), bytes.size(), MSG_NOSIGNAL)) < 0) {
      throw error{"the " + other + " has gone"};
    }
  }

  [[nodiscard]] std::vector<std::byte> receive(const std::string& other) const {
    std::vector<std::byte> bytes(4096); // more than any descriptor, so that a long one shows
    const ssize_t size = TEMP_FAILURE_RETRY(recv(fd_, bytes.data(), bytes.size(), 0));
    if (size <= 0) {
      throw error{"the " + other + " has gone"};
    }
    bytes.resize(static_cast<std::size_t>(size));
    return bytes;
  }

private:
  int fd_;
};

namespace detail {

inline connection open_socket() {
  return connection{socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0)};
}

/// Calls bind or connect, and returns its errno.
inline int attach(decltype(&connect) call, const connection& socket, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  if (path.copy(address.sun_path, sizeof address.sun_path) == sizeof address.sun_path) {
    return ENAMETOOLONG;
  }
  return call(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
}

inline connection from_same_user(connection socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
      peer.uid != geteuid()) {
    throw error{"the process at the other end of the socket belongs to another user"};
  }
  return socket;
}

} // namespace detail

/// A socket that only this user can open. It never replaces a file, and removes its own.
class listener {
public:
  explicit listener(std::string path) : path_{std::move(path)} {
    // bind gives the file the socket's mode, so there is no moment at which it is open to others.
    const int problem =
        fchmod(socket_.get(), 0600) == 0 ? detail::attach(bind, socket_, path_) : errno;
    if (problem != 0) {
      throw error{"cannot make the socket " + path_ + ": " +
                  std::strerror(problem == EADDRINUSE ? EEXIST : problem)};
    }
    listen(socket_.get(), 1); // if this fails, so does accept
  }
  listener(const listener&) = delete;
  listener& operator=(const listener&) = delete;
  ~listener() { unlink(path_.c_str()); }

  /// Waits for one importer, and returns once that has closed its mapping.
  void lend(const encoded& tensor) const {
    const auto fd = TEMP_FAILURE_RETRY(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    const connection importer = detail::from_same_user(connection{static_cast<int>(fd)});
    importer.send(tensor, "importer");
    static_cast<void>(importer.receive("importer"));
  }

private:
  std::string path_;
  connection socket_ = detail::open_socket();
};

/// Calls use(descriptor), which must close its mapping before it returns, then tells the exporter.
void borrow(const std::string& path, const auto& use) {
  connection socket = detail::open_socket();
  if (const int problem = detail::attach(connect, socket, path); problem != 0) {
    throw error{"no exporter is listening at " + path + ": " + std::strerror(problem)};
  }
  const connection exporter = detail::from_same_user(std::move(socket));
  use(decode(exporter.receive("exporter")));
  exporter.send(std::array{std::byte{1}}, "exporter");
}

} // namespace ipc
