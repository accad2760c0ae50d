#include <partner/leftover_files.hpp>

#include <core/fork.hpp>
#include <partner/channel.hpp>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

namespace sample {

void kill_and_reap(pid_t pid) {
  if (pid == 0) {
    return;
  }
  kill(pid, SIGKILL);
  // A process that is stuck in the kernel's driver may never die, so this wait is bounded too.
  for (int waited = 0; waited < 10'000 && waitpid(pid, nullptr, WNOHANG) == 0; ++waited) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

leftover_files::leftover_files() : pid_{sample::format("{:x}", getpid())}, not_ours_{files()} {
  auto [ours, theirs] = make_socket_pair();
  helper_ = fork_with_signals_blocked(); // for good: Ctrl-C reaches the whole group
  if (helper_ == 0) {
    prctl(PR_SET_NAME, "shm-cleanup");
    ours = descriptor{};
    while (const auto path = receive_packet(theirs.get())) {
      added_.insert(path->body);
    }
    remove();
    std::_Exit(0);
  }
  alive_ = std::move(ours);
}

leftover_files::~leftover_files() {
  remove();
  kill_and_reap(helper_);
}

void leftover_files::add(const std::string& path) {
  added_.insert(path);
  send_packet(alive_.get(), packet_kind::data, path);
}

std::set<std::filesystem::path> leftover_files::files() const {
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

void leftover_files::remove() const {
  for (const std::string& path : added_) {
    unlink(path.c_str());
  }
  for (const auto& file : files()) {
    if (!not_ours_.contains(file)) {
      unlink(file.c_str());
    }
  }
}

} // namespace sample
