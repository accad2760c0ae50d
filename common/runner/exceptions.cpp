#include <runner/exceptions.hpp>

#include <sample/code.hpp>

#include <new>
#include <system_error>

namespace sample {

verdict explain(const std::exception_ptr& thrown, cuda_error_reader cuda_error_in) {
  std::string what = "the program was terminated";
  try {
    if (thrown) {
      std::rethrow_exception(thrown);
    }
  } catch (const failure& problem) {
    return problem.verdict();
  } catch (const std::bad_alloc&) {
    return verdict_of("out_of_memory:host", "a host allocation failed");
  } catch (const std::system_error& problem) {
    return verdict_of("os_error", problem.what());
  } catch (const std::exception& problem) {
    if (const int error = cuda_error_in(problem); error != 0) {
      return verdict_of(code::of_cuda_error(error), problem.what());
    }
    what = problem.what();
  } catch (...) {
    what = "something that is not a std::exception was thrown";
  }
  return verdict_of("bug", what);
}

} // namespace sample
