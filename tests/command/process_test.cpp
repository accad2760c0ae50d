// On a busy machine a forked process may first run long after it was made.
#include "os/process.hpp"

#include <doctest/doctest.h>

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace {

constexpr int began_its_work = 42;

// In a process of its own, since neither the delay nor a signal's handler can be taken back.
int with_late_children(int (*scenario)()) {
  std::fflush(nullptr);
  const pid_t pid = fork();
  REQUIRE(pid >= 0);
  if (pid == 0) {
    pthread_atfork(nullptr, nullptr,
                   [] { std::this_thread::sleep_for(std::chrono::milliseconds{200}); });
    std::_Exit(scenario());
  }
  int how = 0;
  REQUIRE(waitpid(pid, &how, 0) == pid);
  return how;
}

} // namespace

TEST_CASE("a child that is stopped before it first runs ends by that signal") {
  const int how = with_late_children([] {
    shakedown::catch_interruptions();
    shakedown::child late{[] { return began_its_work; }};
    late.stop();
    return late.wait().signal;
  });
  CHECK(WEXITSTATUS(how) == SIGTERM);
}

TEST_CASE("a child whose parent is killed before it first runs does no work") {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  with_late_children([] {
    const shakedown::child late{[] { return began_its_work; }};
    return std::raise(SIGKILL);
  });
  int how = 0;
  REQUIRE(wait(&how) > 0);
  CHECK(WTERMSIG(how) == SIGKILL);
}
