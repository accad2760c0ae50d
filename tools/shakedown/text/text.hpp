// Small helpers for text, much of which comes from other machines and programs.
#pragma once

#include <core/format.hpp>
#include <core/text.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shakedown {

using words = std::vector<std::string>;

/// An object, since a function of this name is ambiguous with std::format for a std::string.
inline constexpr auto format = []<class... Args>(fmt::format_string<const Args&...> text,
                                                 const Args&... args) {
  return core::format(text, args...);
};

using core::printable;

/// One word that a shell reads back as `text`.
std::string shell_word(std::string_view text);

/// The pieces between any of `separators`, without the empty ones.
words split(std::string_view text, std::string_view separators);

std::string join(const words& parts, std::string_view separator = ", ");

/// "a, b and 7 more".
std::string first_few(const words& names, std::size_t most);

/// "1 GPU", "2 GPUs".
std::string count_of(std::uint64_t count, std::string_view noun);

/// A measurement, to three digits or as a whole number.
std::string figure(double value);

/// Digits alone, and few enough for an int.
bool is_number(std::string_view text);

/// The number that `text` starts with, or 0.
int leading_number(std::string_view text);
double leading_figure(std::string_view text);

bool mentions(std::string_view text, std::string_view part);

/// "64 MiB" or "140 GiB".
std::string size_text(double bytes);

} // namespace shakedown
