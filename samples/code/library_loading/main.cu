// A fat binary holds the same kernels for many GPUs. Loaded as a library, it serves every context,
// and by default each kernel reaches a GPU only when it is first used.
// A pass proves the library's contents, early loading, and a kernel with its global and attributes.
#include "contents.cuh"

#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/memory_pool>

#include <algorithm>
#include <array>
#include <span>

#include <kernels_image.h> // kernels.cu, built as a fat binary

constexpr int threads = 256;

// Loading can wait for everything on the GPU. Do it before any work that must not be held up.
void load_early(const sample::context& run, CUlibrary library) {
  CUmoduleLoadingMode mode{};
  sample::check(SAMPLE_DRIVER(cuModuleGetLoadingMode)(&mode));
  const std::vector<CUfunction> functions = functions_of(library);
  if (mode == CU_MODULE_LAZY_LOADING) {
    run.note("loading is lazy: {} of {} are loaded", std::ranges::count_if(functions, is_loaded),
             functions.size());
    for (CUfunction function : functions) {
      sample::check(SAMPLE_DRIVER(cuFuncLoad)(function));
    }
  }
  run.expect_equal("the number loaded", std::ranges::count_if(functions, is_loaded), 2);
}

// Returns how many words of shared memory a block of the kernel may now have.
std::size_t allow_most_shared_memory(const sample::context& run, CUkernel kernel,
                                     CUfunction function, cuda::device_ref device) {
  constexpr auto most_shared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  const auto bytes = static_cast<int>(
      device.attribute(cuda::device_attributes::max_shared_memory_per_block_optin));
  sample::check(SAMPLE_DRIVER(cuKernelSetAttribute)(most_shared, bytes, kernel, device.get()));
  sample::check(SAMPLE_DRIVER(cuFuncSetCacheConfig)(function, CU_FUNC_CACHE_PREFER_SHARED));

  std::size_t available = 0;
  int blocks = 0;
  sample::check(
      SAMPLE_DRIVER(cuOccupancyAvailableDynamicSMemPerBlock)(&available, function, 1, threads));
  sample::check(SAMPLE_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, function,
                                                                           threads, available));
  run.expect(available / 1024 > 48 && blocks == 1, "one block with {} KiB fits on a multiprocessor",
             available / 1024);
  return available / sizeof(unsigned);
}

void library_loading(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const sample::pattern data = run.pattern(0);

  run.step("1. Load the fat binary, and list its kernels");
  sample::owner<CUlibrary, SAMPLE_DRIVER(cuLibraryUnload)> library;
  sample::check(SAMPLE_DRIVER(cuLibraryLoadData)(library.put(), &kernels_image, nullptr, nullptr, 0,
                                                 nullptr, nullptr, 0));
  run.expect(kernel_names(library.get()) == std::set<std::string>{"reverse_tiles", "unused"},
             "they are reverse_tiles and unused");

  run.step("2. Load them onto the GPU now, and not at the first launch");
  load_early(run, library.get());

  run.step("3. Find one by name, and give it all the shared memory that a block can have");
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  sample::check(SAMPLE_DRIVER(cuLibraryGetKernel)(&kernel, library.get(), "reverse_tiles"));
  sample::check(SAMPLE_DRIVER(cuKernelGetFunction)(&function, kernel));
  std::size_t tile = allow_most_shared_memory(run, kernel, function, device);

  run.step("4. Set the library's global variable, and launch");
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::wait_on_throw waiting{stream}; // the library must outlive its kernels
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, out.span());

  CUdeviceptr address = 0;
  const unsigned key = run.pattern(1)(0);
  sample::check(SAMPLE_DRIVER(cuLibraryGetGlobal)(&address, nullptr, library.get(), "key"));
  sample::check(SAMPLE_DRIVER(cuMemsetD32Async)(address, key, 1, stream.get()));
  unsigned* words = out.data();
  std::array<void*, 3> arguments{static_cast<void*>(&words), &n, &tile};
  sample::check(SAMPLE_DRIVER(cuLaunchKernel)(
      function, static_cast<unsigned>(cuda::ceil_div(n, tile)), 1, 1, threads, 1, 1,
      static_cast<unsigned>(tile * sizeof(unsigned)), stream.get(), arguments.data(), nullptr));
  stream.sync();
  out.expect("the reversed tiles", [&](std::size_t i) {
    const std::size_t start = i - (i % tile);
    return data(std::min(start + tile, n) - 1 - (i - start)) + key;
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, library_loading);
}
