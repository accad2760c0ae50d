#include "injector.hpp"

#include "hook.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <stdexcept>
#include <thread>

namespace fault {
namespace {

constexpr double longest_delay_seconds = 120;

double number_setting(const char* name, double fallback) {
  const char* text = std::getenv(name);
  if (text == nullptr) {
    return fallback;
  }
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (*end != '\0' || !(value > 0 && value < 1e6)) {
    give_up(std::string{name} + " must be a positive number");
  }
  return value;
}

// A child is a program that was started by itself. What a shell or shakedown starts is a parent,
// and says so to its descendants.
bool is_child() {
  const std::string program = std::filesystem::read_symlink("/proc/self/exe").string() + ' ';
  const std::string self = program + std::to_string(getpid());
  const char* parent = std::getenv("FAULT_PARENT");
  if (parent != nullptr && std::string_view{parent}.starts_with(program)) {
    return self != parent;
  }
  setenv("FAULT_PARENT", self.c_str(), 1);
  return false;
}

std::vector<fault> wanted_faults() try {
  const char* text = std::getenv("FAULT");
  return parse_faults(text == nullptr ? "" : text);
} catch (const std::invalid_argument& problem) {
  give_up(std::string{"FAULT: "} + problem.what());
}

struct state {
  const bool in_child = is_child();
  const bool tracing = std::getenv("FAULT_TRACE") != nullptr;
  const double delay = std::min(number_setting("FAULT_SECONDS", 1), longest_delay_seconds);
  const CUresult error =
      static_cast<CUresult>(static_cast<int>(number_setting("FAULT_ERROR", 999)));
  const std::vector<fault> faults = wanted_faults();

  std::atomic<bool> hurried = false; // from now on, every sync returns at once
  std::mutex mutex;
  std::map<kind, unsigned> seen_of_kind;
  std::map<const fault*, unsigned> seen_by_fault;
  std::map<const void*, bool> recorded_in_capture;
};

state& the_state() {
  static auto* const instance = new state; // never destroyed: calls go on while the process exits
  return *instance;
}

// At load time, so that the parent is known before it starts a child.
[[gnu::constructor]] void read_settings() {
  the_state();
}

thread_local action latest = action::none;

void sleep_for_delay(void* /*unused*/) {
  std::this_thread::sleep_for(std::chrono::duration<double>{the_state().delay});
}

std::uint64_t call_site(std::size_t node) {
  std::array<void*, 64> frames{};
  const auto depth = static_cast<std::size_t>(backtrace(frames.data(), frames.size()));
  std::uint64_t hash = node;
  for (void* frame : std::span{frames}.first(depth)) {
    hash = (hash ^ reinterpret_cast<std::uintptr_t>(frame)) * 0x100000001B3U;
  }
  return hash;
}

// Work that is being captured does not run. It is counted when its graph is instantiated.
bool is_captured(const call& next) {
  auto status = CU_STREAM_CAPTURE_STATUS_NONE;
  const bool capturing = next.stream != nullptr &&
                         FAULT_REAL(cuStreamIsCapturing)(next.stream, &status) == CUDA_SUCCESS &&
                         status != CU_STREAM_CAPTURE_STATUS_NONE;
  // A stream joins a capture by waiting for an event that was recorded in it.
  state& all = the_state();
  const std::scoped_lock lock{all.mutex};
  if (next.type == kind::record) {
    all.recorded_in_capture[next.event] = capturing;
  }
  return capturing || (next.type == kind::wait && all.recorded_in_capture[next.event]);
}

const fault* count(const call& next) {
  state& all = the_state();
  const std::scoped_lock lock{all.mutex};
  const unsigned number = ++all.seen_of_kind[next.type];
  if (all.tracing) {
    say(to_line({next.type, next.function, reinterpret_cast<std::uintptr_t>(next.stream),
                 reinterpret_cast<std::uintptr_t>(next.event), call_site(next.node), number,
                 all.in_child}));
  }
  const fault* due = nullptr;
  for (const fault& one : all.faults) {
    const bool matches =
        one.target == "call" || one.target == name_of(next.type) || one.target == next.function;
    if (matches && one.in_child == all.in_child && ++all.seen_by_fault[&one] == one.number) {
      due = &one;
    }
  }
  return due;
}

bool applies(action what, kind type) {
  switch (what) {
  case action::shorten:
  case action::flip:
    return type == kind::copy;
  case action::hurry:
    return type == kind::sync;
  case action::misplace:
    return type == kind::alloc;
  case action::drop: // a call with results would leave them unset
    return type != kind::alloc && type != kind::other;
  default:
    return true;
  }
}

} // namespace

action begin(const call& next) {
  latest = action::none;
  const fault* due = is_captured(next) ? nullptr : count(next);
  if (due == nullptr) {
    return next.type == kind::sync && the_state().hurried ? action::drop : action::none;
  }
  if (!applies(due->what, next.type)) {
    give_up(to_string({*due}) + " cannot be done to " + next.function);
  }
  say(fired_line(*due));
  if (due->what == action::hurry) {
    the_state().hurried = true;
    return action::drop;
  }
  if (due->what == action::kill) {
    std::raise(SIGKILL);
  } else if (due->what == action::stall) {
    sleep_for_delay(nullptr);
  } else if (due->what == action::hold) {
    // A sleeping host function holds the stream back with nothing spinning on the GPU.
    must(FAULT_REAL(cuLaunchHostFunc)(next.stream, sleep_for_delay, nullptr));
  }
  latest = due->what;
  return latest;
}

action last_action() {
  return latest;
}

CUresult injected_error() {
  return the_state().error;
}

void say(const std::string& line) {
  // One write, so that the lines of two processes do not mix.
  if (write(STDERR_FILENO, line.data(), line.size()) < 0) {
    std::_Exit(125);
  }
}

void give_up(const std::string& why) {
  say(std::string{prefix} + "gave up: " + why + '\n');
  std::_Exit(125);
}

void must(CUresult status) {
  if (status != CUDA_SUCCESS) {
    give_up("one of the injector's own calls returned " + std::to_string(status));
  }
}

} // namespace fault
