#include "sweeper.hpp"

#include "channel.hpp"

#include <fmt/format.h>

#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace sample {

sweeper::sweeper() : pid_{fmt::format("{:x}", getpid())}, not_ours_{files()} {
  auto [ours, theirs] = make_socket_pair();
  helper_ = fork();
  if (helper_ < 0) {
    throw std::system_error{errno, std::generic_category(), "fork"};
  }
  if (helper_ == 0) {
    sigset_t all{};
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr); // Ctrl-C reaches the whole group
    prctl(PR_SET_NAME, "shm-sweeper");
    ours = descriptor{};
    char nothing = 0;
    while (read(theirs.get(), &nothing, 1) > 0) {
    }
    sweep();
    std::_Exit(0);
  }
  alive_ = std::move(ours);
}

pid_t sweeper::dismiss() const {
  sweep();
  return helper_;
}

std::set<std::filesystem::path> sweeper::files() const {
  std::set<std::filesystem::path> found;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator{"/dev/shm", missing}) {
    const std::filesystem::path name = entry.path().filename();
    if (name.string().starts_with("cuda.shm.") && name.stem().extension() == "." + pid_) {
      found.insert(entry.path());
    }
  }
  return found;
}

void sweeper::sweep() const {
  for (const auto& file : files()) {
    if (!not_ours_.contains(file)) {
      unlink(file.c_str());
    }
  }
}

} // namespace sample
