#pragma once

namespace sample {

struct identity {
  const char* name;
  const char* summary;
};

/// add_sample() defines this, so that a sample's name is written in one place.
extern const identity this_sample;

} // namespace sample
