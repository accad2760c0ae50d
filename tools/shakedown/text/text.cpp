#include "text/text.hpp"

#include <charconv>
#include <cmath>

namespace shakedown {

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

bool is_number(std::string_view text) {
  return !text.empty() && text.size() < 10 &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

double leading_figure(std::string_view text) {
  double number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string size_text(double bytes) {
  const double mib = bytes / 1024 / 1024;
  return mib < 1024 ? figure(mib) + " MiB" : figure(mib / 1024) + " GiB";
}

} // namespace shakedown
