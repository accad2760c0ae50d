// The L2 cache can compress data on its way to memory, and expand it on the way back. Kernels do
// not change; only the allocation does. It saves bandwidth, and no space.
// A pass proves that data which compresses, and data which does not, both come back as written.
#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>

using allocation = sample::owner<CUmemGenericAllocationHandle, SAMPLE_DRIVER(cuMemRelease)>;

// Long runs of one value compress well.
struct write_runs {
  __device__ void operator()(auto value, std::size_t length, cuda::std::span<unsigned> out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
      out[i] = value(i / length);
    }
  }
};

void compressible_memory(const sample::context& run) {
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  const std::size_t count = n + sample::guard;
  int supported = 0;
  sample::check(SAMPLE_DRIVER(cuDeviceGetAttribute)(
      &supported, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, run.device()));
  run.require(supported != 0, "compressible memory");

  run.step("1. Ask for compressible memory, and map it");
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, run.device()};
  kind.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  std::size_t step = 0;
  sample::check(
      SAMPLE_DRIVER(cuMemGetAllocationGranularity)(&step, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  const std::size_t bytes = cuda::round_up(count * sizeof(unsigned), step);
  allocation memory;
  sample::check(SAMPLE_DRIVER(cuMemCreate)(memory.put(), bytes, &kind, 0));

  CUdeviceptr base = 0;
  sample::check(SAMPLE_DRIVER(cuMemAddressReserve)(&base, bytes, 0, 0, 0));
  const sample::finally reserved{[&] { SAMPLE_DRIVER(cuMemAddressFree)(base, bytes); }};
  sample::check(SAMPLE_DRIVER(cuMemMap)(base, bytes, 0, memory.get(), 0));
  const sample::finally mapped{[&] { SAMPLE_DRIVER(cuMemUnmap)(base, bytes); }};
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  sample::check(SAMPLE_DRIVER(cuMemSetAccess)(base, bytes, &access, 1));
  auto* words = reinterpret_cast<unsigned*>(base); // NOLINT(performance-no-int-to-ptr)

  run.step("2. Ask what the driver gave");
  allocation behind; // this works for a pointer from any allocator that maps its memory
  sample::check(SAMPLE_DRIVER(cuMemRetainAllocationHandle)(behind.put(), words));
  CUmemAllocationProp given{};
  sample::check(SAMPLE_DRIVER(cuMemGetAllocationPropertiesFromHandle)(&given, behind.get()));
  run.expect_equal("its GPU", given.location.id, run.device());
  run.note("compression was {}", given.allocFlags.compressionType != 0 ? "granted" : "declined");

  run.step("3. Write data that compresses, and then data that does not");
  const cuda::stream stream{cuda::devices[run.device()]};
  const sample::wait_on_throw waiting{stream}; // unmapping does not wait for kernels
  const sample::guarded out{run, stream, cuda::std::span{words, count}};
  for (const std::size_t length : {1000U, 1U}) {
    const sample::pattern data = run.pattern(length);
    cuda::launch(stream, sample::distribute<256>(n), write_runs{}, data, length, out.span());
    stream.sync();
    out.expect(sample::format("runs of {}", length),
               [&](std::size_t i) { return data(i / length); });
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, compressible_memory);
}
