// fmt::format without its implementation, which common compiles once. That saves each sample
// several seconds, and nvcc cannot compile the implementation of fmt 12.2.
#pragma once

#include <fmt/base.h>

#include <string>

namespace sample {

std::string vformat(fmt::string_view text, fmt::format_args args);

template <class... Args>
std::string format(fmt::format_string<const Args&...> text, const Args&... args) {
  return sample::vformat(text.get(), fmt::make_format_args(args...));
}

} // namespace sample
