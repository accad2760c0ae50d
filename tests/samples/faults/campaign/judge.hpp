// Decides whether a sample did what a trial demands.
#pragma once

#include "plan.hpp"

#include <support/command.hpp>

#include <cstdint>
#include <string>

namespace fault {

enum class finding : std::uint8_t {
  as_expected,
  survived,  // the fault fired, and the sample passed
  not_fired, // so the run proves nothing
  wrong,     // anything else: the wrong status, a crash, a hang, or something left behind
};

struct judgement {
  finding found{};
  std::string why{};
};

judgement judge(const trial& tried, const test::outcome& end);

/// Why a run without faults is no ground for a campaign; empty if it is.
std::string objection_to(const test::outcome& clean, const std::vector<trial>& plan,
                         bool simulated);

} // namespace fault
