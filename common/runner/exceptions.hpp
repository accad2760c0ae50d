#pragma once

#include <core/verdict.hpp>

#include <exception>

namespace runner {

/// Turns what a lesson threw into evidence, a likely cause and a next action.
core::verdict explain(const std::exception_ptr& thrown);

} // namespace runner
