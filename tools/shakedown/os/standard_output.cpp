#include "os/standard_output.hpp"

#include "os/clock.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstddef>
#include <string_view>

namespace shakedown {
namespace {

constexpr std::size_t most_kept = 16U << 20U;

struct backlog {
  std::string text;
  bool deferred = false;
  bool overflowed = false;
  int error = 0;
};

backlog& the_backlog() {
  static backlog kept;
  return kept;
}

void send(backlog& kept) {
  std::string_view rest = kept.text;
  while (!rest.empty() && kept.error == 0) {
    pollfd out{STDOUT_FILENO, POLLOUT, 0};
    if (const int ready = poll(&out, 1, kept.deferred ? 0 : 500); ready <= 0) {
      if (kept.deferred || (ready == 0 && interrupted())) {
        break;
      }
      continue;
    }
    // A pipe that is ready takes this much without blocking.
    const std::string_view piece = rest.substr(0, PIPE_BUF);
    if (const ssize_t written = write(STDOUT_FILENO, piece.data(), piece.size()); written >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR && errno != EAGAIN) {
      kept.error = errno;
    }
  }
  kept.text.erase(0, kept.error == 0 ? kept.text.size() - rest.size() : std::string::npos);
}

} // namespace

void reserve_standard_descriptors() {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) < 0) {
      open("/dev/null", O_RDONLY); // it gets the lowest free number, and writing to it still fails
    }
  }
}

void write_output(const std::string& text) {
  backlog& kept = the_backlog();
  const bool full = kept.text.size() > most_kept;
  if (!full) {
    kept.text += text;
  } else if (!kept.overflowed) {
    kept.text += "(lines were dropped here, since nobody read them)\n";
  }
  kept.overflowed = full;
  send(kept);
}

void defer_output() {
  the_backlog().deferred = true;
}

int finish_output() {
  backlog& kept = the_backlog();
  kept.deferred = false;
  send(kept);
  kept.text.clear();
  return kept.error;
}

} // namespace shakedown
