#pragma once

#include <filesystem>

namespace runner {

/// Keeps this thread on the CPUs of a NUMA node, if it may use any of them. Returns the nearest
/// node to where it then runs that has both memory and CPUs.
int run_on_numa_node(int node, const std::filesystem::path& nodes = "/sys/devices/system/node");

} // namespace runner
