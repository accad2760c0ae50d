#pragma once

#include <cstdint>
#include <filesystem>

namespace sample {

/// The bytes that this process can fill before the kernel kills it: the machine's available memory,
/// or less under a cgroup v2 limit (a container, a Slurm job). `root` holds proc/ and sys/.
std::uint64_t available_host_memory(const std::filesystem::path& root = "/");

} // namespace sample
