// A two-process lesson under the runner: the child also tells its parent its steps and its verdict.
#pragma once

#include <runner/session.hpp>

#include <string>

namespace sample {
struct conversation;
}

namespace runner {

/// The first byte of each message.
enum class packet_kind : char {
  data = 'D',   // from partner::send
  step = 'S',   // the child began a step
  result = 'R', // the child's JSON, as its last word
};

/// False if the other end is closed.
bool send_packet(int socket, packet_kind kind, const std::string& body, int file = -1);

/// Both are for a sample::partner, which then owns them.
sample::conversation* start_child(session& run);
sample::conversation* meet_parent(session& run, int socket);

} // namespace runner
