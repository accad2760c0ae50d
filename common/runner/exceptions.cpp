#include <runner/exceptions.hpp>

#include <core/code.hpp>
#include <sample/harness.hpp>

#include <new>
#include <system_error>

namespace runner {

core::verdict explain(const std::exception_ptr& thrown) {
  std::string what = "the program was terminated";
  try {
    if (thrown) {
      std::rethrow_exception(thrown);
    }
  } catch (const core::failure& problem) {
    return problem.verdict();
  } catch (const sample::failure& problem) {
    core::verdict end = core::verdict_of(core::code::named(problem.code), problem.what());
    if (const auto& [index, expected, actual, count] = problem.found; count > 0) {
      end.difference = {index, expected, actual, count};
    }
    return end;
  } catch (const std::bad_alloc&) {
    return core::verdict_of("out_of_memory:host", "a host allocation failed");
  } catch (const std::system_error& problem) {
    return core::verdict_of("os_error", problem.what());
  } catch (const std::exception& problem) {
    if (const int error = sample::this_program.cuda_error_in(problem); error != 0) {
      return core::verdict_of(core::code::of_cuda_error(error), problem.what());
    }
    what = problem.what();
  } catch (...) {
    what = "something that is not a std::exception was thrown";
  }
  return core::verdict_of("bug", what);
}

} // namespace runner
