// NVRTC compiles CUDA C++ while the program runs, so a kernel can have today's values as constants.
// It makes a cubin, which is native code for one GPU, or PTX, which the driver must finish.
// A pass proves a kernel whose text holds this run's seed, in both forms.
#include "nvrtc.hpp"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/experimental/launch.cuh>
#include <cuda/experimental/library.cuh>
#include <cuda/memory_pool>

namespace cudax = cuda::experimental;

// NVRTC has no standard headers, and takes no host code.
std::string source_with(unsigned key) {
  return "constexpr unsigned key = " + std::to_string(key) + "U;" + R"(
    extern "C" __global__ void scramble(unsigned* out, size_t n) {
      const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
      if (i < n) out[i] = (static_cast<unsigned>(i) ^ key) * 2654435761U;
    })";
}

// A target such as "sm_90" gives a cubin, and "compute_90" gives PTX.
std::string compile(void* nvrtc, const std::string& source, const std::string& target) {
  auto* destroy = NVRTC(nvrtcDestroyProgram);
  nvrtcProgram program = nullptr;
  check(NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "scramble.cu", 0, nullptr, nullptr));
  const sample::finally created{[&] { destroy(&program); }};

  const std::string architecture = "--gpu-architecture=" + target;
  const char* option = architecture.c_str();
  const nvrtcResult status = NVRTC(nvrtcCompileProgram)(program, 1, &option);
  check(status, output_of(program, NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog)));
  return target.starts_with("sm_")
             ? output_of(program, NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN))
             : output_of(program, NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX));
}

void load_and_run(const sample::context& run, const std::string& code, unsigned key) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  cudaLibrary_t loaded = nullptr;
  sample::check(
      cudaLibraryLoadData(&loaded, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  const auto library = cudax::library::from_native_handle(loaded);
  const auto scramble = library.kernel<void(unsigned*, std::size_t)>("scramble");

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::wait_on_throw waiting{stream}; // the library must outlive its kernels
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cudax::launch(stream, sample::distribute<256>(n), scramble, out.data(), n);
  stream.sync();
  out.expect("what it wrote",
             [&](std::size_t i) { return (static_cast<unsigned>(i) ^ key) * 2654435761U; });
}

void runtime_compile(const sample::context& run) {
  const int architecture =
      cuda::devices[run.device()].attribute(cuda::device_attributes::compute_capability).get();
  void* nvrtc = open_nvrtc(run, architecture);

  run.step("1. Compile to a cubin, which any driver of this major version can load");
  const unsigned key = run.pattern(0)(0);
  load_and_run(run, compile(nvrtc, source_with(key), sample::format("sm_{}", architecture)), key);

  run.step("2. Compile to PTX, which needs a driver that is as new as NVRTC");
  int driver = 0;
  sample::check(cudaDriverGetVersion(&driver));
  if (driver < version_of(nvrtc)) {
    run.note("this driver is older, so the PTX is not tried");
    return;
  }
  load_and_run(run, compile(nvrtc, source_with(~key), "compute_75"), ~key);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, runtime_compile);
}
