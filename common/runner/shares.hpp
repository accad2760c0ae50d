#pragma once

#include <sample/pattern.hpp>

namespace runner {

/// sample::in_shares, on several threads if the count is large enough for that to pay.
void in_shares(std::size_t count, const sample::share& work);

} // namespace runner
