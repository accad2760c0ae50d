#include "text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace shakedown {
namespace {

bool is_printable(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return first <= code && code <= last;
  };
  const bool control = code < 0x20 || within(0x7f, 0x9f);
  const bool breaks_or_reorders = within(0x2028, 0x202e) || within(0x2066, 0x2069);
  const bool no_character = within(0xd800, 0xdfff) || within(0xfffe, 0xffff) || code > 0x10ffff;
  return !control && !breaks_or_reorders && !no_character;
}

// The bytes in the first character of `text`; 0 if it is malformed or not printable.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    return is_printable(lead) ? 1 : 0;
  }
  if (length == 1 || length > 4 || length > text.size()) {
    return 0;
  }
  char32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) {
      return 0;
    }
    code = (code << 6U) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 3> least_that_needs_it{0x80, 0x800, 0x10000};
  return code >= least_that_needs_it.at(length - 2) && is_printable(code) ? length : 0;
}

} // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    safe += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
    return std::string{text};
  }
  // Only $'...' can spell a control character without holding one.
  const bool spelled = printable(text) != text;
  std::string word = spelled ? "$'" : "'";
  for (const char c : text) {
    if (spelled && plain.find(c) == std::string_view::npos) {
      word += format("\\{:03o}", static_cast<unsigned char>(c));
    } else {
      word += c == '\'' ? R"('\'')" : std::string{c};
    }
  }
  return word + "'";
}

words split(std::string_view text, std::string_view separators) {
  words pieces;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string join(const words& parts, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    text.append(i == 0 ? "" : separator).append(parts[i]);
  }
  return text;
}

std::string first_few(const words& names, std::size_t most) {
  if (names.size() <= most) {
    return join(names);
  }
  return format("{} and {} more",
                join({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(most)}),
                names.size() - most);
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string figure(double value) {
  const bool whole = std::abs(value) >= 100 && std::abs(value) < 1e9;
  return whole ? format("{:.0f}", value) : format("{:.3g}", value);
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

} // namespace shakedown
