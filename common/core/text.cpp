#include <core/text.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace sample {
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

std::string uuid_text(std::span<const char, 16> bytes) {
  std::string text = "GPU-";
  for (const char byte : bytes) {
    text += sample::format("{:02x}", static_cast<unsigned char>(byte));
  }
  for (const std::size_t dash : {12U, 17U, 22U, 27U}) {
    text.insert(dash, "-");
  }
  return text;
}

std::string cuda_version_text(int version) {
  return sample::format("{}.{}", version / 1000, version % 1000 / 10);
}

} // namespace sample
