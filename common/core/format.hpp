// fmt::format without its implementation, which is compiled once. That saves each file seconds.
#pragma once

#include <fmt/base.h>

#include <string>

namespace core {

std::string vformat(fmt::string_view text, fmt::format_args args);

template <class... Args>
std::string format(fmt::format_string<const Args&...> text, const Args&... args) {
  return core::vformat(text.get(), fmt::make_format_args(args...));
}

} // namespace core
