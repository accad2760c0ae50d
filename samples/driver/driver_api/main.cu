// vector_add once more, as frameworks and other languages write it: with only the driver API.
// Nothing is implicit: it makes its context, loads its code, and names each copy's direction.
// A pass proves the classic allocations, copies and fills, in a context that is not the runtime's.
#include <sample/sample.cuh>

#include <array>
#include <span>
#include <string>

#include <kernel_image.h> // kernel.cu, built as a fat binary

// An ordinal depends on CUDA_VISIBLE_DEVICES. This name is also nvidia-smi's and the kernel log's.
std::string bus_id(CUdevice device) {
  std::array<char, 32> id{};
  sample::check(SAMPLE_DRIVER(cuDeviceGetPCIBusId)(id.data(), id.size(), device));
  return id.data();
}

auto allocate(std::size_t words) {
  sample::owner<CUdeviceptr, SAMPLE_DRIVER(cuMemFree)> memory;
  sample::check(SAMPLE_DRIVER(cuMemAlloc)(memory.put(), words * sizeof(unsigned)));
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
  sample::check(SAMPLE_DRIVER(cuDeviceGet)(&device, run.device()));
  sample::check(SAMPLE_DRIVER(cuDeviceGetByPCIBusId)(&named, bus_id(device).c_str()));
  run.expect(bus_id(named) == bus_id(device), "the GPU is {}", bus_id(device));
  sample::owner<CUcontext, SAMPLE_DRIVER(cuCtxDestroy)> context; // before all that belongs to it
  sample::check(
      SAMPLE_DRIVER(cuCtxCreate)(context.put(), nullptr, CU_CTX_SCHED_BLOCKING_SYNC, device));

  run.step("2. Load the kernel, and allocate");
  sample::owner<CUmodule, SAMPLE_DRIVER(cuModuleUnload)> module;
  CUfunction add_to = nullptr;
  sample::check(SAMPLE_DRIVER(cuModuleLoadData)(module.put(), &kernel_image));
  sample::check(SAMPLE_DRIVER(cuModuleGetFunction)(&add_to, module.get(), "add_to"));

  sample::owner<CUstream, SAMPLE_DRIVER(cuStreamDestroy)> stream;
  sample::owner<void*, SAMPLE_DRIVER(cuMemFreeHost)> pinned;
  sample::check(SAMPLE_DRIVER(cuStreamCreate)(
      stream.put(), CU_STREAM_DEFAULT)); // it waits for the blocking calls' stream
  sample::check(SAMPLE_DRIVER(cuMemHostAlloc)(pinned.put(), guarded * sizeof(unsigned), 0));
  const std::span host{static_cast<unsigned*>(pinned.get()), guarded};
  const auto a = allocate(n);
  const auto b = allocate(n);
  const auto sum = allocate(guarded);
  const sample::wait_on_throw waiting{stream.get(), cudaStreamLegacy};

  // An address is a number. The driver can say which allocation it lies in, and whose that is.
  CUdeviceptr base = 0;
  CUcontext owner = nullptr;
  sample::check(SAMPLE_DRIVER(cuMemGetAddressRange)(&base, nullptr, sum.get() + bytes));
  sample::check(SAMPLE_DRIVER(cuPointerGetAttribute)(static_cast<void*>(&owner),
                                                     CU_POINTER_ATTRIBUTE_CONTEXT, base));
  run.expect(base == sum.get() && owner == context.get(), "the memory is in our context");

  run.step("3. Upload, fill and copy; the destination comes first");
  sample::check(SAMPLE_DRIVER(cuMemcpyHtoD)(a.get(), first.take(n).data(), bytes));
  second.write_to(host.data(), n);
  sample::check(SAMPLE_DRIVER(cuMemcpyHtoDAsync)(b.get(), host.data(), bytes, stream.get()));
  sample::check(SAMPLE_DRIVER(cuMemsetD32Async)(sum.get(), sample::poison_word, guarded,
                                                stream.get())); // counts words
  sample::check(SAMPLE_DRIVER(cuMemcpyDtoDAsync)(sum.get(), a.get(), bytes, stream.get()));

  run.step("4. Launch, download, and wait for an event");
  std::array addresses{sum.get(), b.get()};
  std::array<void*, 3> arguments{&addresses.front(), &addresses.back(), &n};
  sample::check(SAMPLE_DRIVER(cuLaunchKernel)(add_to, static_cast<unsigned>((n + 255) / 256), 1, 1,
                                              256, 1, 1, 0, stream.get(), arguments.data(),
                                              nullptr));
  sample::check(
      SAMPLE_DRIVER(cuMemcpyDtoHAsync)(host.data(), sum.get(), host.size_bytes(), stream.get()));
  sample::owner<CUevent, SAMPLE_DRIVER(cuEventDestroy)> done;
  sample::check(SAMPLE_DRIVER(cuEventCreate)(done.put(), CU_EVENT_DISABLE_TIMING));
  sample::check(
      SAMPLE_DRIVER(cuEventRecordWithFlags)(done.get(), stream.get(), CU_EVENT_RECORD_DEFAULT));
  sample::check(SAMPLE_DRIVER(cuEventSynchronize)(done.get()));
  run.expect_data("a + b", host, n, [&](std::size_t i) { return first(i) + second(i); });

  run.step("5. Fill, copy and download with no stream; only the download waits for the GPU");
  constexpr std::uint8_t other_poison = 0x3C;
  sample::check(SAMPLE_DRIVER(cuMemsetD16)(sum.get(), other_poison * 0x0101, 2 * guarded));
  sample::check(SAMPLE_DRIVER(cuMemcpyDtoD)(sum.get(), b.get(), bytes));
  sample::check(SAMPLE_DRIVER(cuMemcpyDtoH)(host.data(), sum.get(), host.size_bytes()));
  run.expect_data("the copy of b", host, n, second, other_poison);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, driver_api);
}
