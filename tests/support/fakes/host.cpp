// For LD_PRELOAD: the states of a host that only root could really bring about.
//
//   FAKE_SHM_MIB, FAKE_SHM_FREE_MIB   the size of any folder named dev/shm
//   FAKE_FORBIDDEN                    a device cgroup forbids the paths that hold this text
//   FAKE_FORK_FAILS_AFTER             once this file exists, the next fork fails
#include "settings.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <string_view>

namespace {

bool forbid(const char* path) {
  const char* part = std::getenv("FAKE_FORBIDDEN");
  if (part == nullptr || std::strstr(path, part) == nullptr) {
    return false;
  }
  errno = EPERM;
  return true;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int statvfs(const char* path, struct statvfs* room) noexcept {
  const int status = reinterpret_cast<decltype(statvfs)*>(dlsym(RTLD_NEXT, "statvfs"))(path, room);
  if (const int size = fake::setting("FAKE_SHM_MIB", 0);
      size > 0 && std::string_view{path}.ends_with("dev/shm")) {
    room->f_frsize = 1U << 20U;
    room->f_blocks = static_cast<fsblkcnt_t>(size);
    room->f_bavail = static_cast<fsblkcnt_t>(fake::setting("FAKE_SHM_FREE_MIB", size));
  }
  return status;
}

pid_t fork() noexcept {
  if (const char* sign = std::getenv("FAKE_FORK_FAILS_AFTER");
      sign != nullptr && unlink(sign) == 0) {
    errno = EAGAIN;
    return -1;
  }
  return reinterpret_cast<decltype(fork)*>(dlsym(RTLD_NEXT, "fork"))();
}

int access(const char* path, int mode) noexcept {
  return mode != F_OK && forbid(path)
             ? -1
             : reinterpret_cast<decltype(access)*>(dlsym(RTLD_NEXT, "access"))(path, mode);
}

// Under another name, since the C library's takes a variable number of arguments.
extern "C" int open_unless_forbidden(const char* path, int flags, mode_t mode) asm("open");
extern "C" int open_unless_forbidden(const char* path, int flags, mode_t mode) {
  return forbid(path) ? -1 : openat(AT_FDCWD, path, flags, mode);
}
extern "C" [[gnu::alias("open")]] int open64_unless_forbidden(const char* path, int flags,
                                                              mode_t mode) asm("open64");
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
