#pragma once

#include <array>
#include <charconv>
#include <iomanip>
#include <span>
#include <sstream>

namespace sample {

/// Fills each {} of `text` with the next value. std::format would do, but it needs g++ 13.
/// Call it as sample::format, or a std::string among the values finds that one too.
std::string format(std::string_view text, const auto&... values) {
  std::ostringstream out;
  [[maybe_unused]] const auto put = [&]<class T>(const T& value) {
    out << text.substr(0, text.find('{'));
    text.remove_prefix(std::min(text.find('}'), text.size() - 1) + 1);
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      std::array<char, 32> digits{}; // as many as tell a float from its neighbours
      std::to_chars(digits.begin(), digits.end(), value);
      out << digits.data();
    } else {
      out << std::boolalpha << value;
    }
  };
  (put(values), ...);
  return out.str().append(text);
}

/// Unsigned words and raw bytes are shown in hexadecimal, where poison and flipped bits stand out.
template <class T>
std::string show(const T& value) {
  std::ostringstream out;
  out << std::hex << std::setfill('0');
  if constexpr (std::is_unsigned_v<T>) {
    out << "0x" << std::setw(2 * sizeof(T)) << +value;
  } else if constexpr (std::is_arithmetic_v<T>) {
    out << sample::format("{}", value);
  } else {
    out << "bytes";
    for (const std::byte byte : std::as_bytes(std::span{&value, 1})) {
      out << ' ' << std::setw(2) << std::to_integer<int>(byte);
    }
  }
  return out.str();
}

} // namespace sample
