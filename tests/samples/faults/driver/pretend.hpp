#pragma once

#include <cstdlib>
#include <string_view>

namespace fault {

inline bool pretends(std::string_view kind) {
  const char* value = std::getenv("FAULT_PRETEND");
  return value != nullptr && value == kind;
}

} // namespace fault
