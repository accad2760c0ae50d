#include <partner/channel.hpp>

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace sample {
namespace {

constexpr std::size_t max_packet_bytes = 65536;

struct alignas(cmsghdr) descriptor_slot {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

[[noreturn]] void throw_os_error(int error, const char* call) {
  throw std::system_error{error, std::generic_category(), call};
}

} // namespace

std::pair<descriptor, descriptor> make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_os_error(errno, "socketpair");
  }
  return {descriptor{ends[0]}, descriptor{ends[1]}};
}

bool send_packet(int socket, packet_kind kind, std::string_view body, int fd) {
  std::string bytes = static_cast<char>(kind) + std::string{body};
  if (bytes.size() > max_packet_bytes) {
    throw_os_error(EMSGSIZE, "sendmsg");
  }
  iovec part{bytes.data(), bytes.size()};
  msghdr message{};
  message.msg_iov = &part;
  message.msg_iovlen = 1;
  descriptor_slot slot;
  if (fd >= 0) {
    message.msg_control = slot.bytes.data();
    message.msg_controllen = slot.bytes.size();
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof fd);
    std::memcpy(CMSG_DATA(header), &fd, sizeof fd);
  }
  while (sendmsg(socket, &message, MSG_NOSIGNAL) < 0) {
    if (errno == EPIPE || errno == ECONNRESET) {
      return false;
    }
    if (errno != EINTR) {
      throw_os_error(errno, "sendmsg");
    }
  }
  return true;
}

std::optional<packet> receive_packet(int socket) {
  std::string bytes(max_packet_bytes, '\0');
  iovec part{bytes.data(), bytes.size()};
  descriptor_slot slot;
  msghdr message{};
  message.msg_iov = &part;
  message.msg_iovlen = 1;
  message.msg_control = slot.bytes.data();
  message.msg_controllen = slot.bytes.size();

  ssize_t size = 0;
  while ((size = recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) < 0) {
    // A reset means that the other end left a message unread. Its own are still in the queue.
    if (errno != EINTR && errno != ECONNRESET) {
      throw_os_error(errno, "recvmsg");
    }
  }
  if (size == 0) {
    return std::nullopt;
  }
  int fd = -1;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message); header && header->cmsg_type == SCM_RIGHTS) {
    std::memcpy(&fd, CMSG_DATA(header), sizeof fd);
  }
  return packet{static_cast<packet_kind>(bytes[0]),
                bytes.substr(1, static_cast<std::size_t>(size) - 1), descriptor{fd}};
}

} // namespace sample
