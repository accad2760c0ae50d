// vector_add once more, as frameworks and other languages write it: with only the driver API.
// Nothing is implicit: it makes its context, loads its code, and names each copy's direction.
// A pass proves the classic allocations, copies and fills, in a context that is not the runtime's.
#include <sample/driver.cuh>
#include <sample/driver_owner.hpp>

#include <array>
#include <span>
#include <string>

namespace fatbin { // CMakeLists.txt builds it from kernel.cu
extern const std::span<const std::byte> kernel;
} // namespace fatbin

namespace {

// Calls and checks. A name that was passed on to SAMPLE_DRIVER would turn into cuCtxCreate_v4.
#define CHECK(function, ...)                                                                       \
  sample::check(sample::driver_function<decltype(function)>(#function)(__VA_ARGS__))

// An ordinal depends on CUDA_VISIBLE_DEVICES. This name is also nvidia-smi's and the kernel log's.
std::string bus_id(CUdevice device) {
  std::array<char, 32> id{};
  CHECK(cuDeviceGetPCIBusId, id.data(), id.size(), device);
  return id.data();
}

auto allocate(std::size_t words) {
  sample::driver_owner memory{SAMPLE_DRIVER(cuMemFree)};
  CHECK(cuMemAlloc, memory.put(), words * sizeof(unsigned));
  return memory;
}

void driver_api(const sample::context& run) {
  std::size_t n = run.elements<unsigned>({.device = 3, .host = 2});
  const std::size_t bytes = n * sizeof(unsigned);
  const std::size_t guarded = n + sample::guard;
  const sample::pattern first = run.pattern(0);
  const sample::pattern second = run.pattern(1);

  run.step("1. Make a context, which becomes this thread's current one");
  CUdevice device = 0;
  CUdevice named = 0;
  CHECK(cuDeviceGet, &device, run.device());
  CHECK(cuDeviceGetByPCIBusId, &named, bus_id(device).c_str());
  run.expect(bus_id(named) == bus_id(device), "the GPU is {}", bus_id(device));
  sample::driver_owner context{SAMPLE_DRIVER(cuCtxDestroy)}; // before all that belongs to it
  CHECK(cuCtxCreate, context.put(), nullptr, CU_CTX_SCHED_BLOCKING_SYNC, device);

  run.step("2. Load the kernel, and allocate");
  sample::driver_owner module{SAMPLE_DRIVER(cuModuleUnload)};
  CUfunction add_to = nullptr;
  CHECK(cuModuleLoadData, module.put(), fatbin::kernel.data());
  CHECK(cuModuleGetFunction, &add_to, module.get(), "add_to");

  sample::driver_owner stream{SAMPLE_DRIVER(cuStreamDestroy)};
  sample::driver_owner pinned{SAMPLE_DRIVER(cuMemFreeHost)};
  CHECK(cuStreamCreate, stream.put(), CU_STREAM_DEFAULT); // it waits for the blocking calls' stream
  CHECK(cuMemHostAlloc, pinned.put(), guarded * sizeof(unsigned), 0);
  const std::span host{static_cast<unsigned*>(pinned.get()), guarded};
  const auto a = allocate(n);
  const auto b = allocate(n);
  const auto sum = allocate(guarded);
  const sample::wait_on_throw waiting{stream.get(), cudaStreamLegacy};

  // An address is a number. The driver can say which allocation it lies in, and whose that is.
  CUdeviceptr base = 0;
  CUcontext owner = nullptr;
  CHECK(cuMemGetAddressRange, &base, nullptr, sum.get() + bytes);
  CHECK(cuPointerGetAttribute, static_cast<void*>(&owner), CU_POINTER_ATTRIBUTE_CONTEXT, base);
  run.expect(base == sum.get() && owner == context.get(), "the memory is in our context");

  run.step("3. Upload, fill and copy; the destination comes first");
  CHECK(cuMemcpyHtoD, a.get(), first.take(n).data(), bytes);
  second.write_to(host.data(), n);
  CHECK(cuMemcpyHtoDAsync, b.get(), host.data(), bytes, stream.get());
  CHECK(cuMemsetD32Async, sum.get(), sample::poison_word, guarded, stream.get()); // counts words
  CHECK(cuMemcpyDtoDAsync, sum.get(), a.get(), bytes, stream.get());

  run.step("4. Launch, download, and wait for an event");
  std::array addresses{sum.get(), b.get()};
  std::array<void*, 3> arguments{&addresses.front(), &addresses.back(), &n};
  CHECK(cuLaunchKernel, add_to, static_cast<unsigned>((n + 255) / 256), 1, 1, 256, 1, 1, 0,
        stream.get(), arguments.data(), nullptr);
  CHECK(cuMemcpyDtoHAsync, host.data(), sum.get(), host.size_bytes(), stream.get());
  sample::driver_owner done{SAMPLE_DRIVER(cuEventDestroy)};
  CHECK(cuEventCreate, done.put(), CU_EVENT_DISABLE_TIMING);
  CHECK(cuEventRecordWithFlags, done.get(), stream.get(), CU_EVENT_RECORD_DEFAULT);
  CHECK(cuEventSynchronize, done.get());
  run.expect_data("a + b", host, n, [&](std::size_t i) { return first(i) + second(i); });

  run.step("5. Fill, copy and download with no stream; only the download waits for the GPU");
  constexpr std::uint8_t other_poison = 0x3C;
  CHECK(cuMemsetD16, sum.get(), other_poison * 0x0101, 2 * guarded);
  CHECK(cuMemcpyDtoD, sum.get(), b.get(), bytes);
  CHECK(cuMemcpyDtoH, host.data(), sum.get(), host.size_bytes());
  run.expect_data("the copy of b", host, n, second, other_poison);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, driver_api);
}
