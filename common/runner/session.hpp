// The state of one run. The lesson's thread and the watchdog both use it, and either may end it.
#pragma once

#include <core/result.hpp>
#include <partner/leftover_files.hpp>
#include <runner/options.hpp>
#include <runner/profiler_range.hpp>

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace sample {

class session {
public:
  session(const identity& self, sample::options chosen, std::vector<std::string> command_line);

  const identity who;
  const sample::options options;
  const std::vector<std::string> arguments;
  std::atomic<pid_t> child = 0;   // started and not yet reaped
  bool child_unheard = false;     // started and not joined
  bool peer_link_suspect = false; // see context::suspect_peer_link
  unsigned default_halvings = 0;  // see context::elements

  void print(const std::string& line) const;

  /// Also restarts the watchdog's clock for the step, and begins its range in a profiler.
  void set_step(const std::string& text);
  [[nodiscard]] std::string step() const;

  void set_device(const gpu& device);
  [[nodiscard]] gpu device() const;

  void add_checks(std::uint64_t count);
  [[nodiscard]] std::uint64_t checks() const;

  /// One round's value.
  void add_measurement(const std::string& name, const metric& round);
  void plot(const std::string& name, const std::string& unit, double value);

  /// For the parent of a two-process sample, before it starts a thread.
  void watch_leftover_files() { leftovers_.emplace(); }
  void remove_at_exit(const std::string& path);

  /// Cleans up, reports the verdict and returns the exit code. Only the first call reports.
  int finish(verdict end);

  void kill_child();

  /// Sleeps until the deadline passes, then ends the process. It needs a thread of its own, since
  /// a call that hangs in the driver cannot be interrupted.
  [[noreturn]] void watch();

private:
  using clock = std::chrono::steady_clock;

  [[nodiscard]] clock::time_point deadline() const;
  [[nodiscard]] bool report() const;
  void leave_nothing();

  mutable std::mutex mutex_;
  result result_;
  std::map<std::string, std::vector<metric>> rounds_;
  std::optional<leftover_files> leftovers_;
  std::string step_;
  std::optional<profiler_range> range_;
  clock::time_point started_ = clock::now();
  std::atomic<clock::time_point> step_started_ = started_;
  bool finished_ = false;
};

session& session_of(const context& run);

} // namespace sample
