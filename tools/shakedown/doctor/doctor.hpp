// Examines the machine without running anything on a GPU.
#pragma once

#include "model/catalog.hpp"
#include "model/model.hpp"

#include <string>
#include <vector>

namespace shakedown {

struct doctor_options {
  std::string root;           // where /proc, /sys and /dev are
  double timeout = 20;        // a large node without the persistence daemon starts slowly
  std::vector<int> devices{}; // the GPUs that are judged; all, if empty

  [[nodiscard]] bool chose(int ordinal) const;
};

/// A record with the environment and the findings, and no results yet.
run_record examine(const catalog& build, const doctor_options& options);

} // namespace shakedown
