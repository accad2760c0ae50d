// PTX is code for no GPU in particular. The driver compiles it for the one that is there, which is
// how a program runs on a GPU that is newer than itself. This needs no toolkit.
// A pass proves that the driver's compiler made a right kernel just now, and refuses a wrong one.
#include "memory_file.hpp"
#include "scale_ptx.hpp"

#include <bench/plain_memory.cuh>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

// A module belongs to the current context. Without the log, a failure says only "invalid PTX".
CUresult compile(const sample::context& run, CUmodule* module, const std::string& ptx,
                 std::string& log) {
  std::array<char, 4096> text{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a number is passed as if it were a pointer
  std::array<void*, 2> values{text.data(), reinterpret_cast<void*>(text.size() - 1)};
  const CUresult status = SAMPLE_DRIVER(cuModuleLoadDataEx)(module, ptx.c_str(), options.size(),
                                                            options.data(), values.data());
  log = text.data();
  std::istringstream lines{log};
  for (std::string line; std::getline(lines, line);) {
    run.note("{}", line);
  }
  return status;
}

// Each module has its own copy of a global variable.
void set_and_launch(const sample::context& run, CUmodule module, sample::pattern data) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const cuda::stream stream{device};
  auto memory = cuda::make_buffer<unsigned>(stream, bench::plain_memory{device}, n + sample::guard,
                                            cuda::no_init);
  const sample::wait_on_throw waiting{stream}; // the module must outlive its kernels
  const sample::guarded out{run, stream, memory};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, out.span());

  CUdeviceptr address = 0;
  const unsigned factor = data(n) | 1U;
  sample::check(SAMPLE_DRIVER(cuModuleGetGlobal)(&address, nullptr, module, "factor"));
  sample::check(SAMPLE_DRIVER(cuMemsetD32Async)(address, factor, 1, stream.get()));

  CUfunction scale = nullptr;
  sample::check(SAMPLE_DRIVER(cuModuleGetFunction)(&scale, module, "scale"));
  unsigned* words = memory.data();
  std::uint64_t count = n; // nothing checks these types against the kernel's
  std::array<void*, 2> arguments{static_cast<void*>(&words), &count};
  const auto blocks = static_cast<unsigned>(cuda::ceil_div(n, 256));
  sample::check(SAMPLE_DRIVER(cuLaunchKernel)(scale, blocks, 1, 1, 256, 1, 1, 0, stream.get(),
                                              arguments.data(), nullptr));
  stream.sync();
  out.expect("the data times the factor", [&](std::size_t i) { return data(i) * factor; });
}

void ptx_jit(const sample::context& run) {
  run.step("1. Compile the text into a module, set its global variable, and launch its kernel");
  sample::owner<CUmodule, SAMPLE_DRIVER(cuModuleUnload)> module;
  std::string log;
  sample::check(compile(run, module.put(), scale_ptx, log));
  set_and_launch(run, module.get(), run.pattern(0));

  run.step("2. Do the same from a file, as frameworks load what they have cached");
  const memory_file file{scale_ptx};
  sample::check(SAMPLE_DRIVER(cuModuleLoad)(module.put(), file.path().c_str()));
  set_and_launch(run, module.get(), run.pattern(1));

  run.step("3. Misspell a register, and read the log");
  std::string wrong = scale_ptx;
  wrong.replace(wrong.find("x, by;\n  st"), 1, "misspelt");
  const CUresult status = compile(run, module.put(), wrong, log);
  if (status != CUDA_ERROR_INVALID_PTX) {
    sample::check(status);
  }
  run.expect(status == CUDA_ERROR_INVALID_PTX, "it is refused");
  run.expect(log.find("misspelt") != std::string::npos, "the log names the register");
}

int main(int argc, char** argv) {
  // Only for a test: with its cache of compiled code, the driver would not need its compiler.
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  return sample::main(argc, argv, ptx_jit);
}
