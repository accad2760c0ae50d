// Decides what a command may write, before it does any work.
#pragma once

#include "os/output_file.hpp"
#include "text/text.hpp"

#include <cstdint>
#include <map>
#include <string>

namespace shakedown {

enum class output_kind : std::uint8_t { result, other };

/// No output replaces an input or another output, and only a result replaces a result.
class output_plan {
public:
  /// `what` continues "FILE is ...", as in "the baseline".
  void protect(const std::string& path, const std::string& what);

  /// Throws a refusal that names `flag`. Protect every input first.
  output_file add(const std::string& flag, const std::string& pattern, output_kind kind);

private:
  std::map<std::string, std::string> taken_; // by resolved path
};

} // namespace shakedown
