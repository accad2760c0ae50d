// On a machine with several sockets, copies from the far one cross a second, slower link.
#pragma once

#include <filesystem>

namespace sample {

/// Keeps the calling thread, and those that it starts later, on the CPUs of NUMA node `node`, as
/// cudaDevAttrHostNumaId gives it. Memory that they touch first then lies there too. It changes
/// nothing if the node is unknown or the process may not use it. Returns the node to make a pinned
/// pool on: the one that the thread is on or, if that has no memory, the nearest that has some.
int run_on_numa_node(int node, const std::filesystem::path& nodes = "/sys/devices/system/node");

} // namespace sample
