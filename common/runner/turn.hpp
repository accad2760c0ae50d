#pragma once

namespace runner {

/// Tells the copies of a sample that this one is at work, so that none takes a host_turn meanwhile.
/// `file` is a descriptor that they have all inherited.
void join_turns(int file);

/// The two ends of a bench::host_turn.
void begin_turn();
void end_turn();

} // namespace runner
