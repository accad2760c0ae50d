// A sample for the fake driver. It reaches the driver in all three ways that a program can. The
// variable FLAW gives it a hole.
#include <runner/runner.hpp>
#include <sample/context.hpp>

#include <cuda.h>

#include <dlfcn.h>

#include <cstdlib>
#include <system_error>
#include <vector>

namespace {

using words = std::vector<unsigned>;

bool flaw(std::string_view name) {
  const char* chosen = std::getenv("FLAW");
  return chosen != nullptr && name == chosen;
}

void check(CUresult status) {
  if (status != CUDA_SUCCESS && !flaw("ignores_errors")) {
    throw std::system_error{EIO, std::generic_category(), "status " + std::to_string(status)};
  }
}

CUdeviceptr at(words& memory) {
  return reinterpret_cast<CUdeviceptr>(memory.data());
}

// As the runtime does it: dlsym gives a resolver, which is asked for another.
auto* copy_by_resolver(void* driver) {
  void* function = dlsym(driver, "cuGetProcAddress_v2");
  for (const char* name : {"cuGetProcAddress", "cuMemcpyAsync"}) {
    reinterpret_cast<decltype(&cuGetProcAddress)>(function)(name, &function, 13000, 0, nullptr);
  }
  return reinterpret_cast<decltype(&cuMemcpyAsync)>(function);
}

void lesson(const sample::context& run) {
  constexpr std::size_t n = 24;
  constexpr std::size_t bytes = n * sizeof(unsigned);
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  run.require(dlsym(driver, "cuInit") != nullptr, "a driver"); // looked up, and never called
  words source = run.pattern(0).take(n);
  words first(n);
  words second(n);
  words third(n + sample::guard);

  run.step("1. Copy three times");
  check(cuMemsetD8Async(at(third), sample::poison, third.size() * sizeof(unsigned), nullptr));
  check(cuMemcpyAsync(at(first), at(source), bytes, nullptr));
  check(reinterpret_cast<decltype(&cuMemcpyAsync)>(dlsym(driver, "cuMemcpyAsync"))(
      at(second), at(first), bytes, nullptr));
  check(copy_by_resolver(driver)(at(third), at(second), bytes, nullptr));
  run.expect_data("the third copy", flaw("checks_one_word") ? words{third[0]} : third,
                  flaw("checks_one_word") ? 1 : n, run.pattern(0));

  // Two slices of three rows of four words, into a 3 x 4 x 6 box at (1, 1, 1).
  words box(72);
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = at(source);
  copy.dstDevice = at(box);
  copy.WidthInBytes = copy.srcPitch = 16;
  copy.Height = copy.srcHeight = 3;
  copy.Depth = 2;
  copy.dstPitch = 24;
  copy.dstHeight = copy.dstXInBytes = 4;
  copy.dstY = copy.dstZ = 1;
  check(cuMemcpy3D(&copy));
  run.expect_data("the box", box, box.size(), [&](std::size_t i) {
    const std::size_t x = i % 6;
    const std::size_t y = i / 6 % 4;
    const std::size_t z = i / 24;
    return x >= 1 && x <= 4 && y >= 1 && z >= 1 ? source[((z - 1) * 12) + ((y - 1) * 4) + x - 1]
                                                : 0;
  });

  if (flaw("unchecked_fill")) {
    check(cuMemsetD8Async(at(first), 0, bytes, nullptr));
  }
}

} // namespace

int main(int argc, char** argv) {
  const auto start = [](int ordinal) { return core::gpu{ordinal, "host memory"}; };
  sample::this_program.test = lesson;
  return runner::run_program(argc, argv, {"host_sample", "Needs no GPU"}, start);
}
