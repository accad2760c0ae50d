// What one run of one sample found, as text for people and as JSON for programs.
#pragma once

#include <sample/failure.hpp>
#include <sample/gpu.hpp>
#include <sample/metric.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace sample {

struct metric {
  double value{};
  std::string unit{};
  better direction{};
  std::optional<double> noise{}; // the relative spread, if it was measured more than once
  std::optional<gpu_link> link{};
};

struct result {
  std::string name{};
  std::uint64_t seed{};
  std::uint64_t checks{};
  std::optional<gpu> device{};
  std::map<std::string, metric> metrics{};
  sample::verdict verdict{};
};

/// Bad usage is an "error" too.
const char* name_of(status value);
std::optional<status> status_named(std::string_view name);

/// Both leave out the metrics of a run that did not pass.
std::string to_text(const result& run);
std::string to_json(const result& run);

/// Reads what to_json wrote; nothing if it is something else.
std::optional<result> from_json(std::string_view text);

} // namespace sample
