// With the virtual memory API, a piece of device memory is a file descriptor that any process can
// map. It lives until its last user lets go, so neither side has to outlive the other.
// A pass proves that each process saw every element that the other wrote, and then unmapped.
#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>

#include <cstdint>

constexpr auto as_descriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

using memory_handle = sample::owner<CUmemGenericAllocationHandle, SAMPLE_DRIVER(cuMemRelease)>;

struct shape {
  std::size_t bytes; // the importer cannot ask the descriptor
  std::size_t n;
};

// Both processes do this: import, reserve addresses, map, and grant access. `use` must wait
// for its work on the stream.
template <class Use>
void with_mapping(const sample::descriptor& file, shape size, cuda::stream_ref stream,
                  const Use& use) {
  memory_handle memory;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): import takes the descriptor's value
  void* value = reinterpret_cast<void*>(static_cast<std::intptr_t>(file.get()));
  sample::check(SAMPLE_DRIVER(cuMemImportFromShareableHandle)(memory.put(), value, as_descriptor));

  CUdeviceptr base = 0;
  sample::check(SAMPLE_DRIVER(cuMemAddressReserve)(&base, size.bytes, 0, 0, 0));
  const sample::finally reserved{[&] { SAMPLE_DRIVER(cuMemAddressFree)(base, size.bytes); }};

  sample::check(SAMPLE_DRIVER(cuMemMap)(base, size.bytes, 0, memory.get(), 0));
  const sample::finally mapped{[&] { SAMPLE_DRIVER(cuMemUnmap)(base, size.bytes); }};

  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, stream.device().get()},
                               CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  sample::check(SAMPLE_DRIVER(cuMemSetAccess)(base, size.bytes, &access, 1));
  const sample::wait_on_throw waiting{stream}; // unmapping does not wait for kernels
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  use(cuda::std::span{reinterpret_cast<unsigned*>(base), size.n + sample::guard});
}

void exporter(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2});
  const sample::pattern data = run.pattern(0);
  const cuda::stream stream{device};

  run.step("1. Exporter: create memory, and keep only a descriptor for it");
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, device.get()};
  kind.requestedHandleTypes = as_descriptor;
  std::size_t step = 0;
  sample::check(
      SAMPLE_DRIVER(cuMemGetAllocationGranularity)(&step, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  const shape size{cuda::round_up((n + sample::guard) * sizeof(unsigned), step), n};

  memory_handle memory;
  sample::descriptor file;
  sample::check(SAMPLE_DRIVER(cuMemCreate)(memory.put(), size.bytes, &kind, 0));
  sample::check(
      SAMPLE_DRIVER(cuMemExportToShareableHandle)(file.put(), memory.get(), as_descriptor, 0));
  memory.reset();

  run.step("2. Exporter: map it, write, unmap, and send the descriptor");
  with_mapping(file, size, stream, [&](cuda::std::span<unsigned> words) {
    cuda::fill_bytes(stream, words, sample::poison);
    cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, words.first(n));
    stream.sync();
  });
  sample::partner importer{run};
  importer.send(size, file);
  importer.join();

  run.step("4. Exporter: the importer has gone; map it again, and read");
  with_mapping(file, size, stream, [&](cuda::std::span<unsigned> words) {
    run.expect_data("what the importer wrote", sample::read_back(stream, words), n,
                    [&](std::size_t i) { return ~data(i); });
  });
}

void importer(const sample::context& run, sample::partner& exporter) {
  const cuda::stream stream{cuda::devices[run.device()]};
  sample::descriptor file;
  const auto size = exporter.receive<shape>(file.put());

  run.step("3. Importer: map it, read, and change it in place");
  with_mapping(file, size, stream, [&](cuda::std::span<unsigned> words) {
    run.expect_data("what the exporter wrote", sample::read_back(stream, words), size.n,
                    run.pattern(0));
    cuda::launch(stream, sample::distribute<256>(size.n), sample::invert{}, words.first(size.n));
    stream.sync();
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, exporter, importer);
}
