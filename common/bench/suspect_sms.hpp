#pragma once

#include <sample/harness.hpp>

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace bench {

/// The failure for wrong results that came from some of a GPU's SMs, which must be at least one. If
/// most are wrong, they probably share a cause, such as their input, and no SM is blamed.
inline sample::failure suspect_sms(std::string_view what, const std::set<unsigned>& wrong,
                                   std::size_t all) {
  if (2 * wrong.size() > all) {
    return {"wrong_data", sample::format("{}: wrong on {} of the {} SMs", what, wrong.size(), all)};
  }
  std::string names;
  for (const unsigned sm : wrong) {
    names += sample::format("{}SM {}", names.empty() ? "" : ", ", sm);
  }
  return {"wrong_data:sm",
          sample::format("{}: wrong on {} (the GPU has {} SMs)", what, names, all)};
}

} // namespace bench
