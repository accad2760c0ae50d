// Runs work that may hang, crash or flood its output, in a process group of its own.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <string>

namespace shakedown {

inline constexpr std::size_t largest_output_kib = 256;

struct ending {
  std::optional<int> exit_code{};
  int signal = 0;
  bool hung = false;
  bool flooded = false; // `out` is only the beginning
  std::string out{};
  std::string err{};  // only its end
  std::string step{}; // the last line of standard error that starts with a digit
  double seconds{};
};

/// In seconds.
struct time_limits {
  double whole{};
  double step = std::numeric_limits<double>::infinity();
};

/// Forks, and calls `work`, which returns an exit code or execs. Gives up at either limit or an
/// interruption, and then ends whatever is left of the group. `on_step` hears of new steps.
ending supervise(const std::function<int()>& work, time_limits limits,
                 const std::function<void(const std::string&)>& on_step = {});

/// From now on Ctrl-C, SIGTERM and SIGHUP only make `interrupted` true.
void catch_interruptions();
bool interrupted();

/// Seconds on a clock that never jumps.
double now();

} // namespace shakedown
