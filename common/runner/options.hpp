#pragma once

#include <runner/identity.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace runner {

struct options {
  int device = 0;
  std::optional<std::uint64_t> size;
  std::uint64_t seed = 1;
  std::uint64_t repeat = 1;
  std::optional<double> timeout;
  bool json = false;
  bool require_gpu = false;
  std::map<std::string, std::string> flags; // what context::flag tells the lesson

  // What the shakedown command tells a sample.
  std::string only_gpu; // the UUID of `device`; all the others are hidden
  std::optional<int> turns_file;

  // What a parent tells its child.
  std::optional<int> parent_socket;
  std::uint64_t parent_round = 0;

  // If either is set, there is nothing to run.
  std::string help;
  std::string usage_error;

  /// What CUDA calls `device` in this process.
  [[nodiscard]] int visible_device() const { return only_gpu.empty() ? device : 0; }

  /// For the whole run with --timeout, and otherwise for each step.
  [[nodiscard]] double limit_seconds() const;
};

inline constexpr double step_limit_seconds = 60;
/// Several times what the slowest step takes on a loaded host, in pageable_staging.
inline constexpr double step_seconds_per_gib = 20;

options parse_options(int argc, const char* const* argv, const identity& who);

/// "4099", "64MiB" or "1gb" in bytes. Throws std::invalid_argument with the reason.
std::uint64_t parse_size(std::string_view text);

} // namespace runner
