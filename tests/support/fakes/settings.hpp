// The environment steers the fake driver's two libraries:
//
//   FAKE_INIT, FAKE_NVML_INIT   what starting returns; or "hang" or "crash"
//   FAKE_DEVICES, FAKE_BOARDS   how many GPUs CUDA sees, and NVML
//   FAKE_NAME, FAKE_ARCHITECTURE, FAKE_PEERS, FAKE_VERSION, FAKE_RELEASE
//   FAKE_LACKS, FAKE_LACKS_ON   a device attribute, by number, that one GPU (default 0) lacks
//   FAKE_ATTRIBUTE_ERROR        what asking for any attribute returns
//   FAKE_CHATTER                if 1, cuInit prints on standard output
//   FAKE_MIG, FAKE_MPS, FAKE_INTEGRATED, FAKE_COMPUTE_MODE
//   FAKE_LATER                  a file of NAME=NUMBER lines, which outrank the variables once it
//                               exists; %h in its name is the host's
//
// nvml_*.cpp have a further setting for each fact that they tell.
#pragma once

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

namespace fake {

inline std::string on_this_host(std::string name) {
  std::array<char, 256> host{};
  if (const std::size_t at = name.find("%h"); at != std::string::npos) {
    gethostname(host.data(), host.size() - 1);
    name.replace(at, 2, host.data());
  }
  return name;
}

inline int setting(const char* name, int fallback) {
  if (const char* later = std::getenv("FAKE_LATER")) {
    std::ifstream lines{on_this_host(later)};
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(std::string{name} + '=')) {
        return std::stoi(line.substr(line.find('=') + 1));
      }
    }
  }
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : static_cast<int>(std::strtol(value, nullptr, 10));
}

/// GPU n is at 0000:(0x10 + n):00.0.
inline constexpr int first_bus = 0x10;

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
