#include <runner/leftover_files.hpp>

#include <core/fork.hpp>
#include <core/format.hpp>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

namespace runner {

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

namespace {

std::set<std::filesystem::path> files() {
  std::set<std::filesystem::path> found;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator{"/dev/shm", missing}) {
    if (entry.path().filename().string().starts_with("cuda.shm.")) {
      found.insert(entry.path());
    }
  }
  return found;
}

} // namespace

leftover_files::leftover_files() : pids_{core::format(".{:x}", getpid())}, not_ours_{files()} {
  std::array<int, 2> ends{};
  sample::check_os(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0,
                   "socketpair");
  *alive_.put() = ends[0];
  const sample::descriptor theirs{ends[1]};
  helper_ = core::fork_with_signals_blocked(); // for good: Ctrl-C reaches the whole group
  if (helper_ == 0) {
    prctl(PR_SET_NAME, "shm-cleanup");
    alive_.reset();
    for (std::string message; !(message = sample::receive_message(theirs.get()).bytes).empty();) {
      note(message);
    }
    remove();
    std::_Exit(0);
  }
}

leftover_files::~leftover_files() {
  remove();
  kill_and_reap(helper_);
}

void leftover_files::add(const std::string& path) {
  note('f' + path);
}

void leftover_files::add_process(pid_t pid) {
  note(core::format("p.{:x}", pid));
}

// The first letter says whether it names a file or a process. The helper is told too.
void leftover_files::note(const std::string& message) {
  (message.front() == 'f' ? added_ : pids_).insert(message.substr(1));
  if (helper_ != 0) {
    sample::send_message(alive_.get(), message);
  }
}

void leftover_files::remove() const {
  for (const std::string& path : added_) {
    unlink(path.c_str());
  }
  for (const auto& file : files()) {
    if (pids_.contains(file.stem().extension()) && !not_ours_.contains(file)) {
      unlink(file.c_str());
    }
  }
}

} // namespace runner
