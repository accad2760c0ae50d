// Runs one sample once, and judges it by its exit code and its JSON.
#pragma once

#include "model/catalog.hpp"
#include "model/model.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace shakedown {

/// Far past a sample's own limit on each step, which can say more about a hang.
inline constexpr double default_sample_seconds = 300;

struct trial {
  sample_entry sample;
  int ordinal{};
  std::uint64_t seed{};
  std::optional<double> timeout;
  std::optional<double> step_timeout;
};

/// Nothing if it was interrupted.
std::optional<result> attempt(const trial& what,
                              const std::function<void(const std::string&)>& on_step);

} // namespace shakedown
