// The one copy of fmt's implementation.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <core/format.hpp>

namespace core {

std::string vformat(fmt::string_view text, fmt::format_args args) {
  return fmt::vformat(text, args);
}

} // namespace core
