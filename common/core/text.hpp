// Text that the samples and the shakedown command must read and write alike.
#pragma once

#include <core/format.hpp>

#include <charconv>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace core {

bool is_utf8(std::string_view text);

/// One line of valid UTF-8. What could drive a terminal, reorder a line or break XML becomes '?'.
std::string printable(std::string_view text);

/// The form that nvidia-smi prints and CUDA_VISIBLE_DEVICES takes.
std::string uuid_text(std::span<const char, 16> bytes);

/// "12.4" for 12040.
std::string cuda_version_text(int version);

/// Plain decimals only: CLI11's own conversions read "010" as eight and accept "nan". Throws
/// std::invalid_argument with the reason.
template <class T>
T parse_number(std::string_view text, T least, T most = std::numeric_limits<T>::max()) {
  T value{};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
  if (problem != std::errc{} || end != text.end() || !(least <= value && value <= most)) {
    throw std::invalid_argument{core::format("{:?} is not a {} from {} to {}", text,
                                             std::is_integral_v<T> ? "whole number" : "number",
                                             least, most)};
  }
  return value;
}

} // namespace core
