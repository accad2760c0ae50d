// A GPU's temperature, power and clock while it ran one sample, and what held its clock down.
#pragma once

#include "model/model.hpp"

namespace shakedown {

class conditions {
public:
  /// `seconds` count from the sample's start.
  void add(double seconds, const facts& reading);

  /// A reason for a slowdown has a curve only if it was seen.
  [[nodiscard]] core::timeline curves() const;

private:
  core::timeline curves_;
};

} // namespace shakedown
