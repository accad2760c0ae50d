// Calls that CUDA's documentation says are refused, none of which harms the context.
#pragma once

#include <bench/tally.cuh>

enum class only : std::uint8_t { anywhere, outside, in_capture };

struct refusal {
  const char* name;
  only when;
  cudaError_t (*call)(cudaStream_t stream, const bench::tally& work);
};

inline bench::event_owner recorded_in(cudaStream_t stream) {
  bench::event_owner event = bench::make_event();
  bench::check(cudaEventRecord(event.get(), stream));
  return event;
}

// Should a refused kernel run after all, the tally shows that.
inline std::vector<refusal> refusals() {
  using bench::tally;
  constexpr std::size_t exabyte = std::size_t{1} << 60U;
  return {
      {"waiting for the device", only::in_capture,
       [](cudaStream_t, const tally&) { return cudaDeviceSynchronize(); }},
      {"allocating an exabyte", only::outside,
       [](cudaStream_t, const tally&) {
         bench::device_memory memory;
         return cudaMalloc(memory.put(), exabyte);
       }},
      {"allocating an exabyte in a stream", only::outside,
       [](cudaStream_t stream, const tally&) {
         void* memory = nullptr;
         return cudaMallocAsync(&memory, exabyte, stream);
       }},
      {"a block of too many threads", only::anywhere,
       [](cudaStream_t stream, const tally& work) { return work.try_tick(stream, 4096); }},
      {"too much shared memory", only::anywhere,
       [](cudaStream_t stream, const tally& work) { return work.try_tick(stream, 1, 16U << 20U); }},
      {"a cooperative grid that cannot be resident", only::outside,
       [](cudaStream_t stream, const tally& work) {
         return cudaLaunchCooperativeKernel(bench::add_one, 60'000, 1024, work.arguments(), 0,
                                            stream);
       }},
      {"rows wider than their pitch", only::anywhere,
       [](cudaStream_t stream, const tally& work) {
         static const std::array<char, 4> rows{1, 1, 1, 1};
         return cudaMemcpy2DAsync(work.count(), 1, rows.data(), 1, 2, 2, cudaMemcpyDefault, stream);
       }},
      {"timing events that were never recorded", only::anywhere,
       [](cudaStream_t, const tally&) {
         const bench::event_owner event = bench::make_event(cudaEventDefault);
         float milliseconds = 0;
         return cudaEventElapsedTime(&milliseconds, event.get(), event.get());
       }},
      {"unregistering what is not registered", only::anywhere,
       [](cudaStream_t, const tally&) {
         int plain = 0;
         return cudaHostUnregister(&plain);
       }},
      {"choosing a GPU that does not exist", only::anywhere,
       [](cudaStream_t, const tally&) { return cudaSetDevice(9999); }},
      {"capturing the legacy stream", only::anywhere,
       [](cudaStream_t, const tally&) {
         return cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeThreadLocal);
       }},
      {"ending a capture that never began", only::outside,
       [](cudaStream_t stream, const tally&) {
         bench::graph_owner graph;
         return cudaStreamEndCapture(stream, graph.put());
       }},
      {"beginning a capture twice", only::in_capture,
       [](cudaStream_t stream, const tally&) {
         return cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
       }},
      {"waiting for the stream", only::in_capture,
       [](cudaStream_t stream, const tally&) { return cudaStreamSynchronize(stream); }},
      {"querying the stream", only::in_capture,
       [](cudaStream_t stream, const tally&) { return cudaStreamQuery(stream); }},
      {"waiting for a captured event", only::in_capture,
       [](cudaStream_t stream, const tally&) {
         return cudaEventSynchronize(recorded_in(stream).get());
       }},
      {"querying a captured event", only::in_capture,
       [](cudaStream_t stream, const tally&) { return cudaEventQuery(recorded_in(stream).get()); }},
      {"cudaMalloc", only::in_capture,
       [](cudaStream_t, const tally&) {
         bench::device_memory memory;
         return cudaMalloc(memory.put(), 1);
       }},
  };
}
