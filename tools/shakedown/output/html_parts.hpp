// Data for the parts of a page that have a template, or a method, of their own.
#pragma once

#include "analysis/fleet.hpp"
#include "model/model.hpp"

#include <nlohmann/json.hpp>

namespace shakedown {

/// For templates/causes.html.
nlohmann::json causes_of(const findings& problems);

/// "pass", "warn" or "fail": a class of the page's style.
std::string state_of(const node& one);

/// How each sample ended on each node, or on each GPU of a single node.
nlohmann::json grid_of(const fleet& all);

/// What is shown when a node of a fleet is opened, in the fleet's order.
nlohmann::json nodes_of(const fleet& all);

/// For each sample that has a timeline, a chart of each quantity with a line for each GPU.
nlohmann::json timelines_of(const fleet& all);

} // namespace shakedown
