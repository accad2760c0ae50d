// Stream-ordered memory is shared in two parts: the pool once, as a file descriptor, and then each
// buffer from it, as a few plain bytes. An interprocess event orders the two processes' streams.
// A pass proves that each process saw every element that the other wrote.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <cstdint>
#include <memory>

constexpr auto as_descriptor = cudaMemHandleTypePosixFileDescriptor;

struct offer {
  cudaMemPoolPtrExportData buffer;
  cudaIpcEventHandle_t event;
  std::size_t n;
};

struct released {}; // the importer's reply

void exporter(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2});
  const sample::pattern data = run.pattern(0);

  run.step("1. Exporter: make a pool that can be shared, and write a buffer in it");
  cuda::device_memory_pool pool{device, {.allocation_handle_type = as_descriptor}};
  const cuda::stream stream{device};
  auto buffer =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  const sample::guarded shared{run, stream, buffer, sample::poison}; // the importer checks it too
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, shared.span());
  const cuda::event turn = stream.record_event(cuda::event_flags::interprocess);

  run.step("2. Exporter: send the pool, then the buffer and the event");
  sample::partner importer{run};
  sample::descriptor file;
  sample::check(cudaMemPoolExportToShareableHandle(file.put(), pool.get(), as_descriptor, 0));

  offer handles{.buffer = {}, .event = {}, .n = n};
  sample::check(cudaMemPoolExportPointer(&handles.buffer, buffer.data()));
  sample::check(cudaIpcGetEventHandle(&handles.event, turn.get()));
  importer.send(handles, file); // its number alone would mean nothing over there
  importer.receive<released>();

  run.step("5. Exporter: wait for the event, and read the answer");
  stream.wait(turn); // this also puts our free after the importer's, as CUDA requires
  shared.expect("what the importer wrote", [&](std::size_t i) { return ~data(i); });
  importer.join();
}

void importer(const sample::context& run, sample::partner& exporter) {
  const cuda::device_ref device = cuda::devices[run.device()];
  sample::descriptor file;
  auto handles = exporter.receive<offer>(file.put());
  const std::size_t n = handles.n;

  run.step("3. Importer: import all three, wait for the event, and read");
  // Export takes the descriptor's address, but import takes its value.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void* value = reinterpret_cast<void*>(static_cast<std::intptr_t>(file.get()));
  cudaMemPool_t imported = nullptr;
  sample::check(cudaMemPoolImportFromShareableHandle(&imported, value, as_descriptor, 0));
  auto pool = cuda::device_memory_pool::from_native_handle(imported);
  pool.enable_access_from(device); // an imported pool does not inherit the exporter's settings
  const cuda::stream stream{device};

  cudaEvent_t opened = nullptr;
  sample::check(cudaIpcOpenEventHandle(&opened, handles.event));
  const auto turn = cuda::event::from_native_handle(opened);

  void* address = nullptr;
  sample::check(cudaMemPoolImportPointer(&address, pool.get(), &handles.buffer));
  const auto free_in_order = [&](void* pointer) { cudaFreeAsync(pointer, stream.get()); };
  std::unique_ptr<void, decltype(free_in_order)> mapping{address, free_in_order};
  const cuda::std::span shared{static_cast<unsigned*>(mapping.get()), n + sample::guard};

  stream.wait(turn); // for the allocation itself, as well as for the data
  run.expect_data("what the exporter wrote", sample::read_back(stream, shared), n, run.pattern(0));

  run.step("4. Importer: change it in place, free it, and record the event again");
  cuda::launch(stream, sample::distribute<256>(n), sample::invert{}, shared.first(n));
  mapping.reset(); // every importer frees before the exporter does
  turn.record(stream);
  exporter.send(released{});
  stream.sync();
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, exporter, importer);
}
