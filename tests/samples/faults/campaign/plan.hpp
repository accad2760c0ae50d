// From the trace of a clean run to the list of faults to try.
#pragma once

#include "../protocol.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace fault {

enum class ending : std::uint8_t {
  pass,     // a producer was held back, and the waits must cope
  mismatch, // silent damage
  error,    // a failed call, or a dead child
  timeout,  // a stall; the verdict must name the step
  killed,   // the parent was killed, and must take its child along
  failure,  // a mismatch or an error
};

struct trial {
  std::vector<fault> faults{}; // the last is the one on trial; a hold may come before it
  operation victim{};
  ending expected{};
  double seconds{}; // how long to hold a stream back, or the --timeout for a stall
};

struct plan_options {
  bool simulated{};                      // allocations can be put on the wrong GPU
  bool drop_grants{};                    // the sample claims to prove peer access
  std::vector<std::string> host_waits{}; // the numbers of the steps that teach a wait on the host
};

/// The operations in a sample's standard error, each with the step that was printed before it.
std::vector<operation> read_trace(const std::string& output);

/// The slow trials come first, so that they overlap the others.
std::vector<trial> make_plan(const std::vector<operation>& trace, const plan_options& options);

} // namespace fault
