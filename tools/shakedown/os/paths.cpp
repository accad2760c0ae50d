#include "os/paths.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace shakedown {

namespace fs = std::filesystem;

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator{folder, unreadable}) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

bool is_folder(const std::string& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

bool file_exists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

std::string resolve(const std::string& path) {
  std::error_code failed;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, failed), failed);
  return failed ? path : resolved.string();
}

std::string base_name(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

} // namespace shakedown
