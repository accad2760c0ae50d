// A library can ship a kernel unlinked, and join it to a user's function while the program runs.
// The driver's linker leaves the call in place. nvJitLink can optimize across it, and inline it.
// A pass proves that the kernel from each linker applied the user's operator to every element.
#include "jit_link.hpp"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/experimental/launch.cuh>
#include <cuda/experimental/library.cuh>
#include <cuda/memory_pool>

#include <array>
#include <span>
#include <vector>

#include <transform_image.h>     // transform.cu, built as a fat binary
#include <user_operator_image.h> // user_operator.cu, built as a fat binary

namespace cudax = cuda::experimental;
using code = std::span<const std::byte>;

std::vector<char> link_with_driver(std::span<const code> pieces) {
  sample::owner<CUlinkState, SAMPLE_DRIVER(cuLinkDestroy)> linker;
  sample::check(SAMPLE_DRIVER(cuLinkCreate)(0, nullptr, nullptr, linker.put()));
  for (const code piece : pieces) {
    sample::check(SAMPLE_DRIVER(cuLinkAddData)(linker.get(), CU_JIT_INPUT_FATBINARY,
                                               const_cast<std::byte*>(piece.data()), piece.size(),
                                               "piece", 0, nullptr, nullptr));
  }
  void* cubin = nullptr; // the linker owns it, so copy it
  std::size_t size = 0;
  sample::check(SAMPLE_DRIVER(cuLinkComplete)(linker.get(), &cubin, &size));
  return {static_cast<char*>(cubin), static_cast<char*>(cubin) + size};
}

std::vector<char> link_and_optimize(void* jit_link, std::span<const code> pieces,
                                    const std::string& target) {
  auto* destroy = JIT_LINK(nvJitLinkDestroy);
  nvJitLinkHandle linker = nullptr;
  const sample::finally created{[&] { destroy(&linker); }};
  const auto must = [&](nvJitLinkResult status) { check(jit_link, linker, status); };

  std::array options{"-lto", target.c_str()};
  must(JIT_LINK(nvJitLinkCreate)(&linker, options.size(), options.data()));
  for (const code piece : pieces) {
    must(JIT_LINK(nvJitLinkAddData)(linker, NVJITLINK_INPUT_FATBIN, piece.data(), piece.size(),
                                    "piece"));
  }
  must(JIT_LINK(nvJitLinkComplete)(linker));
  std::size_t size = 0;
  must(JIT_LINK(nvJitLinkGetLinkedCubinSize)(linker, &size));
  std::vector<char> cubin(size);
  must(JIT_LINK(nvJitLinkGetLinkedCubin)(linker, cubin.data()));
  return cubin;
}

void load_and_run(const sample::context& run, const std::vector<char>& cubin,
                  sample::pattern data) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  cudaLibrary_t loaded = nullptr;
  sample::check(
      cudaLibraryLoadData(&loaded, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  const auto library = cudax::library::from_native_handle(loaded);
  const auto transform = library.kernel<void(unsigned*, std::size_t)>("transform");

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::wait_on_throw waiting{stream}; // the library must outlive its kernels
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, out.span());
  cudax::launch(stream, sample::distribute<256>(n), transform, out.data(), n);
  stream.sync();
  out.expect("5 x + 1", [&](std::size_t i) { return (5 * data(i)) + 1; });
}

void link_time_jit(const sample::context& run) {
  const auto gpu =
      cuda::devices[run.device()].attribute(cuda::device_attributes::compute_capability);
  const std::string target = sample::format("-arch=sm_{}", gpu.get());
  void* jit_link = open_jit_link(run, target);
  const std::vector<code> pieces{std::as_bytes(std::span{transform_image}),
                                 std::as_bytes(std::span{user_operator_image})};

  run.step("1. Link them with the driver");
  int driver = 0;
  sample::check(cudaDriverGetVersion(&driver));
  if (driver >= CUDART_VERSION) {
    load_and_run(run, link_with_driver(pieces), run.pattern(0));
  } else {
    run.note("not tried: a linker must be as new as the compiler, and this driver is older");
  }

  run.step("2. Link them with nvJitLink, and optimize the whole");
  load_and_run(run, link_and_optimize(jit_link, pieces, target), run.pattern(1));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, link_time_jit);
}
