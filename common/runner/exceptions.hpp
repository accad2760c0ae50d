#pragma once

#include <sample/failure.hpp>
#include <sample/runner.hpp>

#include <exception>

namespace sample {

/// Turns what a lesson threw into evidence, a likely cause and a next action.
verdict explain(const std::exception_ptr& thrown, cuda_error_reader cuda_error_in);

} // namespace sample
