// Runs a probe in a process of its own, and collects what it tells.
#pragma once

#include "model/model.hpp"
#include "os/process.hpp"
#include "text/text.hpp"

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace shakedown {

using teller = std::function<void(fact_key name, const std::string& value)>;
using probe = std::function<void(const teller&)>;

struct patience {
  double timeout{};                                          // after this long it has hung
  double deadline = std::numeric_limits<double>::infinity(); // now(), when the budget ends
};

struct answer {
  facts told{};
  std::optional<finding> trouble{}; // if the probe did not finish
};

/// The work of a child that tells its facts on standard output, each ended by a zero byte.
int tell_parent(const probe& ask);

/// What such a child has told, in order.
std::vector<std::pair<std::string, std::string>> read_told(const std::string& output);

/// It starts at once, so several can be under way.
class question {
public:
  /// `whom` begins a sentence, as in "NVML did not answer".
  question(std::string whom, const probe& ask, patience limits);

  answer wait();

private:
  std::string whom_;
  double seconds_;
  bool cut_short_;
  child process_;
};

/// Removes the facts whose names start with `prefix`, and returns them without it.
facts take(facts& all, const std::string& prefix);

/// The same for "gpu.N.".
std::vector<gpu> take_gpus(facts& all);

} // namespace shakedown
