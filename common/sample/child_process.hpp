// Starts this program again as a child, and passes whole messages to and from it, each with an
// optional file descriptor. CUDA does not survive a plain fork. This file needs only owner.hpp.
#pragma once

#include "owner.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <vector>

namespace sample {

using descriptor = owner<int, close, -1>;

struct message {
  std::string bytes; // empty once the other end is closed, and all that it sent has been read
  descriptor file;   // the receiver's own, for the same file
};

inline void check_os(bool worked, const char* call, int error = 0) {
  if (!worked) {
    throw std::system_error{error != 0 ? error : errno, std::generic_category(), call};
  }
}

/// False if the other end is closed. A message has from 1 to 65,536 bytes.
inline bool send_message(int socket, std::string bytes, int file = -1) {
  check_os(!bytes.empty() && bytes.size() <= 65536, "sendmsg", EMSGSIZE);
  iovec part{bytes.data(), bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof file)> control{};
  const msghdr header{nullptr, 0, &part, 1, control.data(), file < 0 ? 0 : control.size(), 0};
  if (cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
    *rights = {CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &file, sizeof file);
  }
  const bool sent = TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL)) >= 0;
  check_os(sent || errno == EPIPE || errno == ECONNRESET, "sendmsg");
  return sent;
}

inline message receive_message(int socket) {
  message got{std::string(65536, '\0'), {}};
  iovec part{got.bytes.data(), got.bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{nullptr, 0, &part, 1, control.data(), control.size(), 0};
  ssize_t size = 0;
  while ((size = recvmsg(socket, &header, MSG_CMSG_CLOEXEC)) < 0) {
    // A reset means that the other end left a message unread. Its own are still in the queue.
    check_os(errno == EINTR || errno == ECONNRESET, "recvmsg");
  }
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
    std::memcpy(got.file.put(), CMSG_DATA(rights), sizeof(int));
  }
  got.bytes.resize(static_cast<std::size_t>(size));
  return got;
}

/// Returns the child's pid, for waitpid, and our socket. Its own is in its first argument.
inline std::pair<pid_t, descriptor> start_child(std::vector<std::string> arguments = {}) {
  std::array<int, 2> ends{};
  check_os(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0, "socketpair");
  std::pair<pid_t, descriptor> child{0, ends[0]};
  const descriptor theirs{ends[1]};
  fcntl(theirs.get(), F_SETFD, 0); // the one descriptor that the child inherits
  std::string self = std::filesystem::read_symlink("/proc/self/exe");
  std::string socket = "--parent-socket=" + std::to_string(theirs.get());
  std::vector<char*> argv{self.data(), socket.data()};
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);
  const int error = posix_spawn(&child.first, argv[0], nullptr, nullptr, argv.data(), environ);
  check_os(error == 0, "posix_spawn", error);
  return child;
}

} // namespace sample
