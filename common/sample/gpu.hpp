#pragma once

#include <string>

namespace sample {

struct gpu {
  int ordinal{};
  std::string name{};
  std::string uuid{};
  int code_architecture{};
};

} // namespace sample
