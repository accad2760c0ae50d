// The fake driver's two libraries, which the environment steers, agree on this much.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace fake {

inline int setting(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : static_cast<int>(std::strtol(value, nullptr, 10));
}

inline const char* gpu_name() {
  const char* name = std::getenv("FAKE_NAME");
  return name == nullptr ? "Fake GPU" : name;
}

/// What a start-up call returns, if it does: the variable may also be "hang" or "crash".
inline int start(const char* name) {
  const char* value = std::getenv(name);
  if (value != nullptr && std::strcmp(value, "hang") == 0) {
    sleep(100);
  }
  if (value != nullptr && std::strcmp(value, "crash") == 0) {
    std::abort();
  }
  return setting(name, 0);
}

} // namespace fake
