// Replacing a file safely.
#pragma once

#include <string>

namespace shakedown {

/// A file to be written later. Making one proves that it can be, and changes nothing.
class output_file {
public:
  explicit output_file(const std::string& pattern);

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Readers see the earlier file or the whole new one, whatever fails.
  void write(const std::string& text) const;

private:
  std::string path_;
};

} // namespace shakedown
