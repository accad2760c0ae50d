// Whole messages, each with an optional file descriptor, over a socket pair.
#pragma once

#include <sample/partner.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace sample {

enum class packet_kind : char {
  data = 'D',   // from partner::send
  step = 'S',   // the child began a step
  result = 'R', // the child's JSON, as its last word
};

struct packet {
  packet_kind kind{};
  std::string body;
  descriptor file;
};

/// Neither end is inherited by a new program.
std::pair<descriptor, descriptor> make_socket_pair();

/// False if the other end is closed.
bool send_packet(int socket, packet_kind kind, std::string_view body, int fd = -1);

/// Nothing once the other end is closed and all that it sent has been read.
std::optional<packet> receive_packet(int socket);

} // namespace sample
