// The list of faults that a sample cannot notice by design. See ../excused.txt.
#pragma once

#include "plan.hpp"

#include <istream>
#include <string>
#include <vector>

namespace fault {

struct excuse {
  std::string fault; // such as drop:copy:1
  std::string step;
  std::string reason;

  [[nodiscard]] bool covers(const trial& tried) const;
};

/// The excuses of one sample. Throws std::runtime_error for a line that lacks a part.
std::vector<excuse> read_excuses(std::istream& list, const std::string& sample);

} // namespace fault
