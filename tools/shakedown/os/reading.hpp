// Reading the files that users name, and the kernel's.
#pragma once

#include <cstddef>
#include <string>

namespace shakedown {

inline constexpr std::size_t largest_file_mib = 64;

/// The text, without a byte order mark. It throws a refusal if that cannot be read, or is not
/// UTF-8.
std::string read_text(const std::string& path);

/// Empty if it cannot be read. Sandboxes lack many of the kernel's files, and that is no fault.
std::string contents(const std::string& path);
std::string first_line(const std::string& path);

} // namespace shakedown
