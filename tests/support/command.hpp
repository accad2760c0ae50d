// Runs a program as a user would, and sees what it leaves behind.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace test {

struct command {
  std::vector<std::string> arguments{};
  std::map<std::string, std::optional<std::string>> environment{}; // nullopt unsets a variable
  double limit_seconds = 60;
};

struct outcome {
  int exit_code = -1; // if it was not killed
  int signal = 0;
  bool hung = false; // it was killed at the limit
  bool left_process = false;
  std::vector<std::string> left_files{}; // in its working folder, which is also its TMPDIR
  double seconds{};
  std::string out{};
  std::string err{};
};

/// May be called from several threads.
outcome run(const command& what);

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

class scratch_folder {
public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(const std::filesystem::path& name, const std::string& text) const;

private:
  std::filesystem::path path_;
};

} // namespace test
