// Results in the formats of other programs.
#pragma once

#include "analysis/fleet.hpp"
#include "model/model.hpp"

#include <string>

namespace shakedown {

std::string to_junit(const run_record& run);

/// For node_exporter's textfile collector.
std::string to_prometheus(const run_record& run);

/// One page that needs no script and no other file.
std::string to_html(const fleet& all);

} // namespace shakedown
