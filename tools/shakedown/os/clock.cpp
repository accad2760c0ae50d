#include "os/clock.hpp"

#include <array>
#include <csignal>
#include <ctime>
#include <vector>

namespace shakedown {
namespace {

constexpr const char* date_format = "%Y-%m-%dT%H:%M:%SZ";
volatile std::sig_atomic_t interruption = 0;

void note_interruption(int caught) {
  interruption = caught;
}

sighandler_t handler_of(int number) {
  struct sigaction current{};
  sigaction(number, nullptr, &current);
  return current.sa_handler;
}

} // namespace

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

std::string date_now() {
  const std::time_t seconds = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), date_format, gmtime_r(&seconds, &parts));
  return text.data();
}

std::optional<double> parse_date(const std::string& text) {
  std::tm parts{};
  if (strptime(text.c_str(), date_format, &parts) == nullptr) {
    return std::nullopt;
  }
  return static_cast<double>(timegm(&parts));
}

void catch_interruptions() {
  // Without SA_RESTART, so that a write that is blocked returns.
  struct sigaction note{};
  note.sa_handler = note_interruption;
  std::vector numbers{SIGINT,  SIGTERM, SIGHUP,    SIGQUIT, SIGUSR1, SIGUSR2,  SIGXCPU,
                      SIGALRM, SIGPROF, SIGVTALRM, SIGIO,   SIGPWR,  SIGSTKFLT};
  for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) {
    numbers.push_back(number);
  }
  for (const int number : numbers) {
    // What nohup ignores, or a profiler handles, stays so. But a shell ignores SIGINT for every
    // background job, and these two must always work.
    if (handler_of(number) == SIG_DFL || number == SIGINT || number == SIGTERM) {
      sigaction(number, &note, nullptr);
    }
  }
}

void release_interruptions() {
  for (int number = 1; number <= SIGRTMAX; ++number) {
    if (handler_of(number) == note_interruption) {
      std::signal(number, SIG_DFL);
    }
  }
}

bool interrupted() {
  return interruption != 0;
}

} // namespace shakedown
