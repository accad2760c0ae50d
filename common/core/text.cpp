#include <core/text.hpp>

#include <algorithm>
#include <locale>
#include <utility>

namespace core {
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

const auto& utf8() {
  static const auto& decoder =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  return decoder;
}

// The bytes in the first character of `text`; 0 if it is malformed or not printable.
std::size_t printable_length(std::string_view text) {
  const auto* first = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* next = first;
  char32_t code = 0;
  char32_t* written = nullptr;
  std::mbstate_t state{};
  utf8().in(state, first, first + text.size(), next, &code, &code + 1, written);
  return is_printable(code) ? static_cast<std::size_t>(next - first) : 0;
}

} // namespace

bool is_utf8(std::string_view text) {
  const auto* first = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  return std::cmp_equal(utf8().length(state, first, first + text.size(), text.size()), text.size());
}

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
    text += core::format("{:02x}", static_cast<unsigned char>(byte));
  }
  for (const std::size_t dash : {12U, 17U, 22U, 27U}) {
    text.insert(dash, "-");
  }
  return text;
}

std::string cuda_version_text(int version) {
  return core::format("{}.{}", version / 1000, version % 1000 / 10);
}

} // namespace core
