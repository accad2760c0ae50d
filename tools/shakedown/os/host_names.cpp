#include "os/host_names.hpp"

#include "text/refusal.hpp"
#include "text/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace shakedown {
namespace {

// Slurm's comes last: under mpirun in a Slurm job, the ranks of a node all inherit the same one.
std::string launcher_rank() {
  const words variables{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"};
  for (const std::string& name : variables) {
    if (const char* value = std::getenv(name.c_str())) {
      std::string rank = value;
      if (rank.empty() || rank.find_first_not_of("0123456789") != std::string::npos) {
        throw refusal{format("%r: {} is {:?}, which is not a rank", name, rank)};
      }
      return rank;
    }
  }
  throw refusal{format("%r needs a rank, and none of {} is set; start this with mpirun or srun",
                       join(variables))};
}

} // namespace

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string expand_name(std::string_view pattern) {
  std::string host = printable(host_name());
  std::ranges::replace(host, '/', '_');
  std::string path;
  while (!pattern.empty()) {
    const bool is_host = pattern.starts_with("%h");
    const bool is_rank = pattern.starts_with("%r");
    if (is_rank) {
      path += launcher_rank();
    } else {
      path += is_host ? host : std::string{pattern.front()};
    }
    pattern.remove_prefix(is_host || is_rank || pattern.starts_with("%%") ? 2 : 1);
  }
  return path;
}

} // namespace shakedown
