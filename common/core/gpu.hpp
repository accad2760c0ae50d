#pragma once

#include <string>

namespace core {

struct gpu {
  int ordinal{};
  std::string name{};
  std::string uuid{};
  int code_architecture{};
};

} // namespace core
