// A run's result, as text for people and as JSON for programs.
#pragma once

#include <sample/failure.hpp>
#include <sample/runner.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sample {

struct measurement {
  std::vector<double> rounds;
  std::string unit;
  better direction{};
  std::vector<double> spreads{}; // among the timed repeats of each round, where those are known
};

struct result {
  std::string name{};
  std::uint64_t seed{};
  std::uint64_t checks{};
  std::optional<gpu> device{};
  std::map<std::string, measurement> metrics{};
  sample::verdict verdict{};
};

/// Control characters become '?', so that text from outside cannot drive a terminal or add a line.
std::string printable(std::string_view text);

std::string to_text(const result& run);
std::string to_json(const result& run);

/// The verdict and the number of checks from what to_json wrote; nothing if it is something else.
std::optional<result> from_json(std::string_view text);

} // namespace sample
