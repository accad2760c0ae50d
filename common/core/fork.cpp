#include <core/fork.hpp>

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace core {

pid_t fork_with_signals_blocked() {
  sigset_t all{};
  sigset_t earlier{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &earlier);
  const pid_t pid = fork();
  const int error = errno;
  if (pid != 0) {
    pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  }
  if (pid < 0) {
    throw std::system_error{error, std::generic_category(), "fork"};
  }
  return pid;
}

} // namespace core
