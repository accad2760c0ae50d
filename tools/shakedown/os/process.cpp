#include "os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <system_error>

namespace shakedown {
namespace {

constexpr std::array interruptions{SIGINT, SIGTERM, SIGHUP};
volatile std::sig_atomic_t interruption = 0;

[[noreturn]] void throw_errno(const char* call) {
  throw std::system_error{errno, std::generic_category(), call};
}

std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw_errno("pipe");
  }
  return ends;
}

class child {
public:
  explicit child(const std::function<int()>& work) {
    std::signal(SIGCHLD, SIG_DFL);    // a launcher that ignores it would hide exit codes
    prctl(PR_SET_CHILD_SUBREAPER, 1); // orphans come here, as a container may have no init
    const auto out = make_pipe();
    const auto err = make_pipe();
    std::fflush(nullptr);
    pid_ = fork();
    if (pid_ < 0) {
      throw_errno("fork");
    }
    setpgid(pid_, pid_); // on both sides, as either may come first
    if (pid_ == 0) {
      become(work, out[1], err[1]);
    }
    close(out[1]);
    close(err[1]);
    pipes_ = {pollfd{out[0], POLLIN, 0}, pollfd{err[0], POLLIN, 0}};
  }
  child(const child&) = delete;
  child& operator=(const child&) = delete;
  ~child() {
    close(pipes_[0].fd);
    close(pipes_[1].fd);
  }

  [[nodiscard]] const ending& so_far() const { return end_; }
  [[nodiscard]] bool running() const { return !end_.exit_code && end_.signal == 0; }

  /// Waits a moment, and takes what output and deaths there are. False if there was no output.
  bool listen(int milliseconds = 10) {
    const bool heard = poll(pipes_.data(), pipes_.size(), milliseconds) > 0;
    if (heard) {
      take_out(read_from(pipes_[0]));
      take_err(read_from(pipes_[1]));
    }
    reap();
    return heard;
  }

  // A two-process sample has a helper that blocks SIGTERM, and cleans up once its parent is gone.
  // So SIGKILL reaches the parent first, and the helper only after it has had time. A process that
  // is stuck in the kernel's driver survives all three, and is left.
  void end_group() {
    signal_and_wait(-pid_, SIGTERM);
    if (running()) {
      signal_and_wait(pid_, SIGKILL);
    }
    signal_and_wait(-pid_, SIGKILL);
    for (const double deadline = now() + 1; now() < deadline && listen(0);) {
    }
  }

private:
  [[noreturn]] static void become(const std::function<int()>& work, int out, int err) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
      std::signal(number, SIG_DFL);
    }
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    if (const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC); nothing >= 0) {
      dup2(nothing, STDIN_FILENO);
    }
    std::_Exit(work());
  }

  void signal_and_wait(pid_t target, int number) {
    if (kill(target, number) != 0) {
      return;
    }
    for (const double deadline = now() + 1; now() < deadline && kill(-pid_, 0) == 0;) {
      listen();
    }
  }

  void reap() {
    int status = 0;
    for (pid_t dead = 0; (dead = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (dead == pid_ && WIFEXITED(status)) {
        end_.exit_code = WEXITSTATUS(status);
      } else if (dead == pid_) {
        end_.signal = WTERMSIG(status);
      }
    }
  }

  std::string_view read_from(pollfd& pipe) {
    if (pipe.revents == 0) {
      return {};
    }
    const ssize_t got = read(pipe.fd, chunk_.data(), chunk_.size());
    if (got <= 0) {
      close(pipe.fd);
      pipe.fd = -1;
      return {};
    }
    return {chunk_.data(), static_cast<std::size_t>(got)};
  }

  void take_out(std::string_view text) {
    const std::size_t room = (largest_output_kib << 10U) - end_.out.size();
    end_.flooded = end_.flooded || text.size() > room;
    end_.out += text.substr(0, room);
  }

  void take_err(std::string_view text) {
    constexpr std::size_t longest_step = 200;
    constexpr std::size_t longest_tail = 2000;
    for (const char c : text) {
      if (c == '\n') {
        if (!line_.empty() && '0' <= line_[0] && line_[0] <= '9') {
          end_.step = line_;
        }
        line_.clear();
      } else if (line_.size() < longest_step) {
        line_ += c;
      }
    }
    end_.err += text;
    if (end_.err.size() > longest_tail) {
      end_.err.erase(0, end_.err.size() - longest_tail);
    }
  }

  pid_t pid_;
  std::array<pollfd, 2> pipes_{};
  std::array<char, 65536> chunk_{};
  std::string line_;
  ending end_;
};

} // namespace

ending supervise(const std::function<int()>& work, time_limits limits,
                 const std::function<void(const std::string&)>& on_step) {
  const double start = now();
  child process{work};
  std::string step;
  double step_start = start;
  while (process.running() && !interrupted() && now() < start + limits.whole &&
         now() < step_start + limits.step) {
    process.listen();
    if (step != process.so_far().step) {
      step = process.so_far().step;
      step_start = now();
      if (on_step) {
        on_step(step);
      }
    }
  }
  const bool hung = process.running() && !interrupted();
  const double seconds = now() - start;
  process.end_group();
  ending end = process.so_far();
  end.hung = hung;
  end.seconds = seconds;
  return end;
}

void catch_interruptions() {
  for (const int number : interruptions) {
    const auto earlier = std::signal(number, [](int caught) { interruption = caught; });
    if (number == SIGHUP && earlier == SIG_IGN) {
      std::signal(number, SIG_IGN); // nohup
    }
  }
}

bool interrupted() {
  return interruption != 0;
}

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

} // namespace shakedown
