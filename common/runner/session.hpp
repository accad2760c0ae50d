// The state of one run. The lesson's thread and the watchdog both use it, and either may end it.
#pragma once

#include <core/result.hpp>
#include <runner/leftover_files.hpp>
#include <runner/options.hpp>
#include <runner/profiler_range.hpp>
#include <sample/harness.hpp>

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace runner {

class session : public sample::harness {
public:
  session(const identity& self, runner::options chosen, std::vector<std::string> command_line);

  const identity who;
  const runner::options options;
  const std::vector<std::string> arguments;
  std::atomic<pid_t> child = 0; // started and not yet reaped
  bool child_unheard = false;   // started, and neither joined nor known to have failed

  void print(const std::string& line) const override;
  void begin_step(const std::string& text) override;
  std::size_t bytes_that_fit(const sample::footprint& need) override;
  [[nodiscard]] bool is_mig_instance(int ordinal) const override;
  [[nodiscard]] bool is_confidential() const override;
  void remove_at_exit(const std::string& path) override;
  void adopt_child(pid_t pid);

  /// Also restarts the watchdog's clock for the step, and begins its range in a profiler.
  void set_step(const std::string& text);
  [[nodiscard]] std::string step() const;

  void set_started(const core::gpu& which);
  [[nodiscard]] core::gpu started() const;

  /// One round's value.
  void add_measurement(const std::string& name, const core::metric& value);
  void plot(const std::string& name, const std::string& unit, double value);
  void observe(const core::observations& seen);

  /// For the parent of a two-process sample, before it starts a thread.
  void watch_leftover_files() { leftovers_.emplace(); }

  /// Cleans up, reports the verdict and returns the exit code. Only the first call reports.
  int finish(core::verdict end);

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
  core::result result_;
  std::map<std::string, std::vector<core::metric>> rounds_;
  std::optional<leftover_files> leftovers_;
  std::string step_;
  std::optional<profiler_range> range_;
  clock::time_point started_ = clock::now();
  std::atomic<clock::time_point> step_started_ = started_;
  unsigned halvings_ = 0; // of the default size, to make it fit
  bool finished_ = false;
};

} // namespace runner
