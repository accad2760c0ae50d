// What the fault driver and its users say to each other: faults in, a trace out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fault {

enum class kind : std::uint8_t {
  copy,
  fill,
  launch,
  graph,
  wait,
  record,
  signal, // a value that a stream writes, or a semaphore, for which something else waits
  update, // a change to an instantiated graph
  sync,
  alloc,
  grant,
  other
};

enum class action : std::uint8_t {
  none,
  drop,
  shorten,
  flip,
  error,
  stall,
  kill,
  hold,
  misplace,
  hurry
};

std::string_view name_of(kind value);
std::string_view name_of(action value);

/// ACTION:TARGET:N[:child], such as drop:copy:3. TARGET is a kind, a driver function or "call".
struct fault {
  action what{};
  std::string target{};
  unsigned number{}; // counts from 1, among the process's calls that match the target
  bool in_child{};

  bool operator==(const fault&) const = default;
};

/// A comma-separated list. Throws std::invalid_argument.
std::vector<fault> parse_faults(const std::string& text);
std::string to_string(const std::vector<fault>& faults);

/// One call that the driver saw.
struct operation {
  kind type{};
  std::string function{};
  std::uint64_t stream{};
  std::uint64_t event{};
  std::uint64_t site{}; // the same for two calls exactly when their call stacks are
  unsigned number{};    // among the process's operations of this kind
  bool in_child{};
  std::string step{}; // not in the trace: the reader adds it from the sample's own output
};

/// Every line that the driver writes to standard error starts with this.
inline constexpr std::string_view prefix = "fault-driver: ";

std::string to_line(const operation& call);
std::optional<operation> from_line(const std::string& line);

/// The line that says that a fault took effect.
std::string fired_line(const fault& one);

/// The line that says that memory was allocated on a simulated GPU.
std::string placed_line(int device);

} // namespace fault
