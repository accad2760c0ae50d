// Two processes use the same device memory through a classic IPC handle, and take turns on it with
// an interprocess event. Only the handles cross the socket; the data stays on the GPU.
// A pass proves that each process saw every element that the other wrote.
#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>

struct offer {
  cudaIpcMemHandle_t memory;
  cudaIpcEventHandle_t event;
  std::size_t n;
};

struct recorded {}; // the importer's reply

void exporter(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 2});
  const sample::pattern data = run.pattern(0);
  const cuda::stream stream{device};

  run.step("1. Exporter: allocate and write");
  // A classic handle needs cudaMalloc, not a pool. It shares whole 2 MiB blocks, so a smaller
  // allocation would expose its neighbours.
  sample::owner<unsigned*, cudaFree> memory;
  const std::size_t bytes = cuda::round_up((n + sample::guard) * sizeof(unsigned), 2U << 20U);
  sample::check(cudaMalloc(memory.put(), bytes));
  // The poison is named, because the importer checks it too.
  const sample::guarded shared{run, stream, cuda::std::span{memory.get(), n + sample::guard},
                               sample::poison};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, shared.span());

  run.step("2. Exporter: record an event, and send both handles");
  // Record first and tell afterwards: a wait for an event that is not yet recorded does nothing.
  const cuda::event turn = stream.record_event(cuda::event_flags::interprocess);
  offer handles{.memory = {}, .event = {}, .n = n};
  sample::check(cudaIpcGetMemHandle(&handles.memory, memory.get()));
  sample::check(cudaIpcGetEventHandle(&handles.event, turn.get()));
  sample::partner importer{run};
  importer.send(handles);
  importer.receive<recorded>();

  run.step("5. Exporter: wait for the event, and read the answer");
  stream.wait(turn);
  shared.expect("what the importer wrote", [&](std::size_t i) { return ~data(i); });

  importer.join(); // it must close its mapping before the memory is freed
}

void importer(const sample::context& run, sample::partner& exporter) {
  const cuda::stream stream{cuda::devices[run.device()]};
  const auto handles = exporter.receive<offer>();
  const std::size_t n = handles.n;

  run.step("3. Importer: open the handles, wait for the event, and read");
  sample::owner<void*, cudaIpcCloseMemHandle> mapping; // its address may differ from the exporter's
  sample::check(
      cudaIpcOpenMemHandle(mapping.put(), handles.memory, cudaIpcMemLazyEnablePeerAccess));
  const cuda::std::span shared{static_cast<unsigned*>(mapping.get()), n + sample::guard};
  const sample::wait_on_throw waiting{stream};
  cudaEvent_t opened = nullptr;
  sample::check(cudaIpcOpenEventHandle(&opened, handles.event));
  const auto turn = cuda::event::from_native_handle(opened);

  stream.wait(turn);
  run.expect_data("what the exporter wrote", sample::read_back(stream, shared), n, run.pattern(0));

  run.step("4. Importer: change it in place, and record the event again");
  cuda::launch(stream, sample::distribute<256>(n), sample::invert{}, shared.first(n));
  turn.record(stream);
  exporter.send(recorded{});
  stream.sync(); // the kernel must end before the mapping is closed
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, exporter, importer);
}
