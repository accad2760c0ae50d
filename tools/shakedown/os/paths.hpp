// Paths and folders. None of these throws.
#pragma once

#include <string>
#include <vector>

namespace shakedown {

/// The names in a folder, sorted. One that cannot be read has none.
std::vector<std::string> names_in(const std::string& folder);

bool is_folder(const std::string& path);
bool file_exists(const std::string& path);

/// An absolute path without symbolic links, as far as it exists.
std::string resolve(const std::string& path);

std::string base_name(const std::string& path);

} // namespace shakedown
