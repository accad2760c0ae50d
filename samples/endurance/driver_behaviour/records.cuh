// What a release is free to change. Nothing here is judged: `shakedown compare` lists what differs.
#pragma once

#include <bench/tally.cuh>

namespace records {

inline void outcome(std::string_view name, cudaError_t status) {
  bench::observe(name, cudaGetErrorName(status));
  cudaGetLastError();
}

// By number, so that those which are newer than this toolkit are asked too.
inline void attributes(const bench::trial& on) {
  constexpr int beyond_any = 200;
  constexpr std::array of_the_slot{
      CU_DEVICE_ATTRIBUTE_PCI_BUS_ID,    CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID,
      CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID,
      CU_DEVICE_ATTRIBUTE_NUMA_ID,       CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID};
  for (int number = 1; number < beyond_any; ++number) {
    const auto which = static_cast<CUdevice_attribute>(number);
    if (int value = 0; std::ranges::count(of_the_slot, which) == 0) {
      const bool known =
          SAMPLE_DRIVER(cuDeviceGetAttribute)(&value, which, on.run.device()) == CUDA_SUCCESS;
      bench::observe(sample::format("device attribute {}", number),
                     known ? std::to_string(value) : "unknown");
    }
  }
}

inline void limits(const bench::trial& /*on*/) {
  for (const auto& [name, which] :
       {std::pair{"stack size", cudaLimitStackSize},
        std::pair{"printf buffer", cudaLimitPrintfFifoSize},
        std::pair{"malloc heap", cudaLimitMallocHeapSize},
        std::pair{"pending launches", cudaLimitDevRuntimePendingLaunchCount},
        std::pair{"L2 fetch size", cudaLimitMaxL2FetchGranularity},
        std::pair{"persisting L2", cudaLimitPersistingL2CacheSize}}) {
    std::size_t value = 0;
    const cudaError_t status = cudaDeviceGetLimit(&value, which);
    bench::observe(sample::format("limit: {}", name),
                   status == cudaSuccess ? std::to_string(value) : cudaGetErrorName(status));
    cudaGetLastError();
  }
  int least = 0;
  int greatest = 0;
  bench::check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  bench::observe("stream priorities", sample::format("{} to {}", least, greatest));
}

inline void harmless_calls(const bench::trial& /*on*/) {
  bench::tally work;
  bench::device_memory nothing;
  bench::graph_owner empty;
  bench::exec_owner exec;
  outcome("allocating 0 bytes", cudaMalloc(nothing.put(), 0));
  outcome("allocating 0 managed bytes", cudaMallocManaged(nothing.put(), 0));
  outcome("freeing null in a stream", cudaFreeAsync(nullptr, work.stream()));
  outcome("copying 0 bytes from null",
          cudaMemcpyAsync(work.count(), nullptr, 0, cudaMemcpyDefault, work.stream()));
  outcome("filling 0 rows", cudaMemset2DAsync(work.count(), 4, 1, 4, 0, work.stream()));
  outcome("querying a new event", cudaEventQuery(bench::make_event().get()));
  outcome("waiting for a new event", cudaStreamWaitEvent(work.stream(), bench::make_event().get()));
  bench::add_one<<<0, 1, 0, work.stream()>>>(work.count());
  outcome("a grid of 0 blocks", cudaGetLastError());
  bench::check(cudaGraphCreate(empty.put(), 0));
  outcome("instantiating an empty graph", cudaGraphInstantiate(exec.put(), empty.get()));

  // In a graph that is never launched, since a driver that accepts it might call it.
  bench::check(cudaStreamBeginCapture(work.stream(), cudaStreamCaptureModeThreadLocal));
  bench::observe("a null host function", static_cast<int>(SAMPLE_DRIVER(cuLaunchHostFunc)(
                                             work.stream(), nullptr, nullptr)));
  outcome("ending its capture", cudaStreamEndCapture(work.stream(), empty.put()));
  work.tick(work.stream());
  work.prove();
}

} // namespace records
