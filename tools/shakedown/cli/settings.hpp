// What a site may say both in flags and in a file, and how each value is read.
#pragma once

#include "model/expectations.hpp"
#include "text/text.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace shakedown {

struct settings {
  expectations expected;
  words required;
  std::optional<std::size_t> gpus;
  std::optional<double> max_age;

  /// Adds all that `later` says. Where the two differ, `later` counts.
  void overlay(const settings& later);
};

struct setting {
  enum class shape : std::uint8_t { one, list };

  const char* key; // the flag, without its dashes
  shape takes;
  const char* kind;
  const char* help;
  const char* commands;
  void (*store)(settings& to, const std::string& value); // throws std::invalid_argument
};

std::span<const setting> every_setting();

/// Throws a refusal if no value could meet both a least and a most.
void refuse_crossed_limits(const expectations& expected);

/// In seconds, from such as "90", "30m" or "7d". Throws std::invalid_argument.
double parse_time(std::string_view value);

} // namespace shakedown
