#include <core/driver.hpp>
#include <runner/exceptions.hpp>
#include <sample/check.cuh>

#include <support/command.hpp>

#include <cuda/devices>
#include <doctest/doctest.h>

#include <system_error>

namespace {

template <class Exception>
sample::verdict explain(const Exception& thrown) {
  return sample::explain(std::make_exception_ptr(thrown), sample::cuda_error_in);
}

} // namespace

TEST_CASE("a working driver of this or a later version has no diagnosis") {
  CHECK(!sample::diagnose({.version = 13000, .device_count = 1}));
  CHECK(!sample::diagnose({.version = 14010, .device_count = 8, .visible_devices = "0"}));
}

TEST_CASE("an old driver is an error even where there is no GPU") {
  const auto end =
      sample::diagnose({.version = 12090, .init_error = 100}).value_or(sample::verdict{});
  CHECK(end.status == sample::status::error);
  CHECK(end.code == "old_driver");
}

TEST_CASE("a library that the driver needs is not mistaken for the driver") {
  const auto end = sample::diagnose(
      {.load_error = "libm.so.6: cannot open shared object file: No such file or directory"});
  CHECK(end.value_or(sample::verdict{}).code == "broken_driver");
}

TEST_CASE("a build with no code for the GPU does not blame the machine") {
  for (const cudaError_t error :
       {cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion}) {
    const auto end = explain(cuda::cuda_error{error, "launch"});
    CHECK(end.status == sample::status::error);
    CHECK(test::contains(end.cause, "This build"));
    CHECK(test::contains(end.next, "CMAKE_CUDA_ARCHITECTURES"));
  }
}

TEST_CASE("a launch from the device that the driver does not allow is a skip") {
  CHECK(explain(cuda::cuda_error{cudaErrorCdpNotSupported, "launch"}).status ==
        sample::status::skip);
}

TEST_CASE("every exception becomes an error with a cause and a next action") {
  const std::vector<std::pair<sample::verdict, std::string>> cases{
      {explain(cuda::cuda_error{cudaErrorIllegalAddress, "sync"}), "cuda_error"},
      {explain(std::bad_alloc{}), "out_of_memory"},
      {explain(std::system_error{EMFILE, std::generic_category()}), "os_error"},
      {explain(std::invalid_argument{"too small"}), "bug"},
      {explain(42), "bug"},
      {sample::explain(nullptr, sample::cuda_error_in), "bug"}};
  for (const auto& [end, code] : cases) {
    CHECK(end.status == sample::status::error);
    CHECK(end.code == code);
    CHECK(!end.reason.empty());
    CHECK(!end.cause.empty());
    CHECK(!end.next.empty());
  }
}
