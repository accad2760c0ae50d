// Results in the formats of other programs.
#pragma once

#include "analysis/compare.hpp"
#include "analysis/fleet.hpp"
#include "model/model.hpp"

#include <string>

namespace shakedown {

std::string to_junit(const run_record& run);

/// For node_exporter's textfile collector.
std::string to_prometheus(const run_record& run);

/// For scripts, a line for each node: its host, "pass" or "fail", and its codes, with tabs between.
std::string to_verdicts(const fleet& all);

/// Each is one page that needs no script and no other file.
std::string to_html(const fleet& all);
std::string to_html(const run_record& before, const run_record& after, const comparison& found,
                    const std::string& verdict);

} // namespace shakedown
