#include "os/reading.hpp"

#include "text/refusal.hpp"
#include "text/text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace shakedown {
namespace {

std::string read_bytes(const std::string& path) {
  // Without O_NONBLOCK, opening a pipe that nobody writes to would wait for ever.
  const int file = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) {
    throw refusal{format("{} cannot be read: {}", path, std::strerror(errno))};
  }
  fcntl(file, F_SETFL, 0);
  constexpr std::size_t most = largest_file_mib << 20U;
  std::string bytes;
  std::array<char, 65536> chunk{};
  ssize_t got = 0;
  while (bytes.size() <= most && (got = read(file, chunk.data(), chunk.size())) > 0) {
    bytes.append(chunk.data(), static_cast<std::size_t>(got));
  }
  const int error = errno;
  close(file);
  if (got < 0) {
    throw refusal{format("{} cannot be read: {}", path, std::strerror(error))};
  }
  if (bytes.size() > most) {
    throw refusal{format("{} is larger than the limit of {} MiB", path, largest_file_mib)};
  }
  return bytes;
}

} // namespace

std::string read_text(const std::string& path) {
  std::string bytes = read_bytes(path);
  if (!core::is_utf8(bytes) || mentions(bytes, {"\0", 1})) { // UTF-16 is full of zeros
    throw refusal{format("{} is not UTF-8 text; if it is not damaged, save it as UTF-8", path)};
  }
  bytes.erase(0, bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
  return bytes;
}

std::string contents(const std::string& path) try {
  return read_bytes(path);
} catch (const refusal&) {
  return "";
}

std::string first_line(const std::string& path) {
  const std::string text = contents(path);
  return text.substr(0, text.find('\n'));
}

} // namespace shakedown
