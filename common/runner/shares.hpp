#pragma once

#include <cstddef>
#include <functional>

namespace sample {

/// Calls work(first, size) for ranges that together cover [0, count), on several threads if there
/// is enough to be worth it. It keeps making and checking data from being a sample's slow part.
void in_shares(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace sample
