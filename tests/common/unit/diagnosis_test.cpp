#include <core/driver.hpp>
#include <runner/exceptions.hpp>
#include <sample/harness.hpp>

#include <support/command.hpp>

#include <cuda/devices>
#include <doctest/doctest.h>

#include <system_error>

namespace {

template <class Exception>
core::verdict explain(const Exception& thrown) {
  sample::this_program.cuda_error_in = [](const std::exception& any) {
    const auto* error = dynamic_cast<const cuda::cuda_error*>(&any);
    return error == nullptr ? 0 : static_cast<int>(error->status());
  };
  return runner::explain(std::make_exception_ptr(thrown));
}

} // namespace

TEST_CASE("a working driver of this or a later version has no diagnosis") {
  CHECK(!core::diagnose({.version = 13000, .device_count = 1}));
  CHECK(!core::diagnose({.version = 14010, .device_count = 8, .visible_devices = "0"}));
}

TEST_CASE("an old driver is an error even where there is no GPU") {
  const auto end = core::diagnose({.version = 12090, .init_error = 100}).value_or(core::verdict{});
  CHECK(end.status == core::status::error);
  CHECK(end.code == "old_driver");
}

TEST_CASE("a library that the driver needs is not mistaken for the driver") {
  const auto end = core::diagnose(
      {.load_error = "libm.so.6: cannot open shared object file: No such file or directory"});
  CHECK(end.value_or(core::verdict{}).code == "broken_driver");
}

TEST_CASE("a build with no code for the GPU does not blame the machine") {
  for (const cudaError_t error :
       {cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion}) {
    const auto end = explain(cuda::cuda_error{error, "launch"});
    CHECK(end.status == core::status::error);
    CHECK(test::contains(end.cause, "This build"));
    CHECK(test::contains(end.next, "CMAKE_CUDA_ARCHITECTURES"));
  }
}

TEST_CASE("a launch from the device that the driver does not allow is a skip") {
  CHECK(explain(cuda::cuda_error{cudaErrorCdpNotSupported, "launch"}).status == core::status::skip);
}

TEST_CASE("every exception becomes an error with a cause and a next action") {
  const std::vector<std::pair<core::verdict, std::string>> cases{
      {explain(cuda::cuda_error{cudaErrorIllegalAddress, "sync"}), "cuda_error"},
      {explain(std::bad_alloc{}), "out_of_memory"},
      {explain(std::system_error{EMFILE, std::generic_category()}), "os_error"},
      {explain(std::invalid_argument{"too small"}), "bug"},
      {explain(42), "bug"},
      {explain(sample::failure{"no_such_code", "a typo"}), "bug"},
      {runner::explain(nullptr), "bug"}};
  for (const auto& [end, code] : cases) {
    CHECK(end.status == core::status::error);
    CHECK(end.code == code);
    CHECK(!end.reason.empty());
    CHECK(!end.cause.empty());
    CHECK(!end.next.empty());
  }
}
