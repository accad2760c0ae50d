// Each copy holds a shared lock while it works, and an exclusive one during its turn.
#include <runner/turn.hpp>

#include <fcntl.h>

#include <cerrno>
#include <chrono>
#include <thread>

namespace runner {
namespace {

int turns_file = -1;

// It gives up on a copy that is in the way for too long, so that one that hangs does not take the
// others with it. That spoils a timing only in a run that fails anyway.
void lock_turns(short kind) {
  using namespace std::chrono_literals;
  auto since = std::chrono::steady_clock::now();
  pid_t in_the_way = 0;
  struct flock whole{};
  whole.l_type = kind;
  while (turns_file >= 0 && fcntl(turns_file, F_SETLK, &whole) != 0 &&
         (errno == EAGAIN || errno == EACCES)) {
    if (struct flock held = whole;
        fcntl(turns_file, F_GETLK, &held) == 0 && held.l_pid != in_the_way) {
      in_the_way = held.l_pid;
      since = std::chrono::steady_clock::now();
    }
    if (std::chrono::steady_clock::now() > since + 5s) {
      turns_file = -1;
    }
    // Those who wait for a turn ask more often, so that they all have it before any shuts down.
    std::this_thread::sleep_for(kind == F_WRLCK ? 1ms : 10ms);
  }
}

} // namespace

void join_turns(int file) {
  turns_file = file;
  lock_turns(F_RDLCK);
}

void begin_turn() {
  lock_turns(F_UNLCK);
  lock_turns(F_WRLCK);
}

void end_turn() {
  if (turns_file >= 0) {
    lock_turns(F_UNLCK);
    std::this_thread::sleep_for(std::chrono::milliseconds{3});
    lock_turns(F_RDLCK);
  }
}

} // namespace runner
