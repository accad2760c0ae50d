#include "os/process.hpp"

#include <core/fork.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

namespace shakedown {
namespace {

std::set<child*>& children() {
  static std::set<child*> all;
  return all;
}

std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error{errno, std::generic_category(), "pipe"};
  }
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return ends;
}

[[noreturn]] void become(const std::function<int()>& work, pid_t parent, int out,
                         int err) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) { // it died before that line
    std::raise(SIGKILL);
  }
  release_interruptions();
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    std::signal(number, SIG_DFL);
  }
  sigset_t none{};
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  if (const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC); nothing >= 0) {
    dup2(nothing, STDIN_FILENO);
  }
  std::_Exit(work());
}

std::string_view read_some(int& pipe) {
  static std::array<char, 65536> chunk{};
  const ssize_t got = pipe < 0 ? -1 : read(pipe, chunk.data(), chunk.size());
  if (got == 0) {
    close(pipe);
    pipe = -1;
  }
  return {chunk.data(), got > 0 ? static_cast<std::size_t>(got) : 0};
}

} // namespace

child::child(const std::function<int()>& work, time_limits limits) : limits_{limits} {
  std::signal(SIGCHLD, SIG_DFL);    // a launcher that ignores it would hide exit codes
  prctl(PR_SET_CHILD_SUBREAPER, 1); // orphans come here, as a container may have no init
  const auto out = make_pipe();
  const auto err = make_pipe();
  pipes_ = {out[0], err[0]};
  std::fflush(nullptr);
  const pid_t parent = getpid();
  pid_ = core::fork_with_signals_blocked();
  setpgid(pid_, pid_); // on both sides, as either may come first
  if (pid_ == 0) {
    become(work, parent, out[1], err[1]);
  }
  close(out[1]);
  close(err[1]);
  children().insert(this);
}

child::~child() {
  stop();
  while (!done()) {
    listen();
  }
  children().erase(this);
  for (const int pipe : pipes_) {
    close(pipe);
  }
}

void child::listen() {
  std::vector<pollfd> pipes;
  int milliseconds = 20;
  for (const child* one : children()) {
    if (!one->done()) {
      pipes.insert(pipes.end(), {{one->pipes_[0], POLLIN, 0}, {one->pipes_[1], POLLIN, 0}});
      // No event says that one which has closed its output is gone, and the next may be waiting.
      milliseconds = one->pipes_[0] < 0 ? 1 : milliseconds;
    }
  }
  poll(pipes.data(), pipes.size(), milliseconds);
  // A long gap means that the whole job was suspended, which is no hang.
  static double last_listened = now();
  const double gap = now() - std::exchange(last_listened, now());
  for (child* one : children()) {
    const double lost = gap > 1 ? std::min(gap, now() - one->step_started_) : 0;
    one->started_ += lost;
    one->step_started_ += lost;
  }
  reap();
  for (child* one : children()) {
    if (!one->done()) {
      one->read_pipes();
      one->advance();
    }
  }
}

void child::reap() {
  int status = 0;
  for (pid_t dead = 0; (dead = waitpid(-1, &status, WNOHANG)) > 0;) {
    for (child* one : children()) {
      if (one->pid_ == dead && WIFEXITED(status)) {
        one->end_.exit_code = WEXITSTATUS(status);
      } else if (one->pid_ == dead) {
        one->end_.signal = WTERMSIG(status);
      }
    }
  }
}

std::string child::take_output(char separator) {
  const std::size_t length = end_.out.rfind(separator) + 1;
  std::string taken = end_.out.substr(0, length);
  end_.out.erase(0, length);
  return taken;
}

void child::send(int signal) const {
  if (alive()) {
    kill(pid_, signal);
  }
}

void child::stop(bool hung) {
  if (stage_ == stage::at_work) {
    end_.hung = alive() && hung;
    end_.stopped = alive() && !hung;
    end_.seconds = now() - started_;
    enter(stage::asked, -pid_, SIGTERM);
  }
}

void child::enter(stage next, pid_t target, int signal) {
  kill(target, signal);
  stage_ = next;
  stage_ends_ = now() + 1;
}

// A two-process sample has a helper that blocks SIGTERM, and cleans up once its parent is gone. So
// SIGKILL reaches the parent first, and the helper only after it has had time. A process that is
// stuck in the kernel's driver survives all three, and is left.
void child::advance() {
  if (stage_ == stage::at_work) {
    if (alive() && now() < started_ + limits_.whole && now() < step_started_ + limits_.step) {
      return;
    }
    stop(true);
  }
  const bool overdue = now() > stage_ends_;
  if (kill(-pid_, 0) != 0 || (overdue && stage_ == stage::group_killed)) {
    for (const double deadline = now() + 1; now() < deadline && read_pipes();) {
    }
    stage_ = stage::done;
  } else if (overdue && stage_ == stage::asked && alive()) {
    enter(stage::leader_killed, pid_, SIGKILL);
  } else if (overdue) {
    enter(stage::group_killed, -pid_, SIGKILL);
  }
}

bool child::read_pipes() {
  const std::string_view out = read_some(pipes_[0]);
  const std::size_t room = (largest_output_mib << 20U) - end_.out.size();
  end_.flooded = end_.flooded || out.size() > room;
  end_.out += out.substr(0, room);
  const std::string_view err = read_some(pipes_[1]);
  take_err(err);
  return !out.empty() || !err.empty();
}

void child::take_err(std::string_view text) {
  constexpr std::size_t longest_step = 200;
  constexpr std::size_t longest_tail = 2000;
  for (const char c : text) {
    if (c == '\n') {
      if (!line_.empty() && '0' <= line_[0] && line_[0] <= '9' && line_ != end_.step) {
        end_.step = line_;
        step_started_ = now();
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

const ending& child::wait() {
  while (!done()) {
    if (interrupted()) {
      stop();
    }
    listen();
  }
  return end_;
}

} // namespace shakedown
