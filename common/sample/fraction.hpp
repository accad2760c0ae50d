#pragma once

#include <string>
#include <vector>

namespace sample {

class context;

/// context::speedup, for work that cannot beat its yardstick: at 1 it is as fast.
void fraction(const context& run, const std::string& name, const std::vector<double>& yardstick,
              const std::vector<double>& seconds);

} // namespace sample
