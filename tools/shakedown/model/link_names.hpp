// A metric says which link it is of. In stored results of the first release, only its name
// does: pool_0_to_1, plain_2_to_3_two_way or pool_0_from_1.
#pragma once

#include "model/model.hpp"

#include <optional>
#include <string>

namespace shakedown {

std::optional<core::gpu_link> link_in_name(const std::string& name);

/// Gives each metric that has no link the one in its name, if the sample used every GPU.
void find_links(result& one);

} // namespace shakedown
