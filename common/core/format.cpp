// The one copy of fmt's implementation.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <sample/format.hpp>

namespace sample {

std::string vformat(fmt::string_view text, fmt::format_args args) {
  return fmt::vformat(text, args);
}

} // namespace sample
