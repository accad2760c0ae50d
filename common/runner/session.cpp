#include <runner/session.hpp>

#include <core/code.hpp>
#include <core/format.hpp>
#include <core/text.hpp>
#include <runner/partner.hpp>
#include <runner/requirements.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <utility>

namespace runner {
namespace {

// The standard output that the program began with. A lesson may send its own elsewhere.
std::FILE* own_output() {
  static std::FILE* const copy = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
  std::fflush(stdout); // what the lesson has printed comes first
  return copy;
}

bool write_all(std::FILE* file, const std::string& text) {
  return file != nullptr && std::fputs(text.c_str(), file) >= 0 && std::fflush(file) == 0;
}

} // namespace

session::session(const identity& self, runner::options chosen,
                 std::vector<std::string> command_line)
    : who{self}, options{std::move(chosen)}, arguments{std::move(command_line)},
      result_{.name = who.name, .seed = options.seed} {
  device = options.visible_device();
  seed = options.seed;
  flags = options.flags;
  own_output();
  if (options.json) { // what a library prints, such as NCCL's banner, must not spoil the result
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
}

void session::print(const std::string& line) const {
  write_all(options.json ? stderr : own_output(), core::printable(line) + '\n');
}

void session::begin_step(const std::string& text) {
  set_step(text);
  print(text);
  if (options.parent_socket) {
    send_packet(*options.parent_socket, packet_kind::step, text);
  }
}

bool session::is_mig_instance(int ordinal) const {
  return runner::is_mig_instance(ordinal);
}

bool session::is_confidential() const {
  return runner::is_confidential();
}

void session::set_step(const std::string& text) {
  const std::scoped_lock lock{mutex_};
  step_ = text;
  step_started_ = clock::now();
  range_.emplace(text);
}

std::string session::step() const {
  const std::scoped_lock lock{mutex_};
  return step_;
}

void session::set_started(const core::gpu& which) {
  const std::scoped_lock lock{mutex_};
  result_.device = which;
}

core::gpu session::started() const {
  const std::scoped_lock lock{mutex_};
  return result_.device.value_or(core::gpu{});
}

void session::add_measurement(const std::string& name, const core::metric& value) {
  const std::scoped_lock lock{mutex_};
  rounds_[name].push_back(value);
}

void session::plot(const std::string& name, const std::string& unit, double value) {
  const std::scoped_lock lock{mutex_};
  core::curve& line = result_.timeline.try_emplace(name, core::curve{unit}).first->second;
  line.add(std::chrono::duration<double>{clock::now() - started_}.count(), value);
}

void session::observe(const core::observations& seen) {
  const std::scoped_lock lock{mutex_};
  result_.observed.add(seen);
}

void session::remove_at_exit(const std::string& path) {
  const std::scoped_lock lock{mutex_};
  if (!leftovers_) {
    throw std::logic_error{"only the parent of a two-process sample can have a file removed"};
  }
  leftovers_->add(path);
}

void session::adopt_child(pid_t pid) {
  const std::scoped_lock lock{mutex_};
  child = pid;
  if (leftovers_) {
    leftovers_->add_process(pid);
  }
}

int session::finish(core::verdict end) {
  const std::scoped_lock lock{mutex_};
  leave_nothing();
  if (std::exchange(finished_, true)) {
    return static_cast<int>(core::status::error);
  }
  if (end.step.empty() &&
      (end.status == core::status::mismatch || end.status == core::status::error)) {
    end.step = step_;
  }
  result_.verdict = std::move(end);
  result_.checks = checks;
  for (const auto& [name, rounds] : rounds_) {
    result_.metrics[name] = core::sum_up_rounds(rounds);
  }
  step_ = "Shut down";
  range_.reset();
  // A verdict that nobody received is no pass.
  return static_cast<int>(report() ? result_.verdict.status : core::status::error);
}

bool session::report() const {
  if (options.parent_socket) {
    return send_packet(*options.parent_socket, packet_kind::result, core::to_json(result_));
  }
  if (options.json) {
    write_all(stderr, core::to_text(result_));
    return write_all(own_output(), core::to_json(result_));
  }
  return write_all(result_.verdict.status == core::status::usage ? stderr : own_output(),
                   core::to_text(result_));
}

void session::kill_child() {
  kill_and_reap(child.exchange(0));
}

void session::leave_nothing() {
  kill_child();
  leftovers_.reset();
}

session::clock::time_point session::deadline() const {
  const std::chrono::duration<double> limit{options.limit_seconds()};
  return (options.timeout ? started_ : step_started_.load()) +
         std::chrono::duration_cast<clock::duration>(limit);
}

void session::watch() {
  while (clock::now() < deadline()) {
    std::this_thread::sleep_until(deadline());
  }
  alarm(15); // the last resort, if output is blocked because nobody reads it

  // The lock is never released. Otherwise the lesson's thread could wake up when the child is
  // killed, and report that as the cause.
  const std::scoped_lock lock{mutex_};
  result_.verdict =
      core::verdict_of("timeout", core::format("timed out after {} s in the step \"{}\"",
                                               options.limit_seconds(), step_));
  result_.verdict.step = step_;
  result_.checks = checks;
  static_cast<void>(finished_ ? write_all(stderr, core::to_text(result_)) : report());
  leave_nothing();
  std::_Exit(static_cast<int>(core::status::error));
}

} // namespace runner
