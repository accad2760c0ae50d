// The calls that a program makes when it starts. They take far longer, so each is timed by itself.
#pragma once

#include <sample/capability.hpp>
#include <sample/core_tour.hpp>
#include <sample/driver.cuh>
#include <sample/driver_owner.hpp>
#include <sample/sample.cuh>
#include <sample/start_times.hpp>

#include <algorithm>
#include <chrono>
#include <span>
#include <vector>

namespace fatbin { // CMakeLists.txt builds it from kernel.cu
extern const std::span<const std::byte> kernel;
} // namespace fatbin

namespace starts {

template <class Call>
double seconds_for(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

/// `word` has room for one, and the guard.
inline void time_allocations_and_modules(const sample::context& run, cuda::stream_ref stream,
                                         cuda::std::span<unsigned> word, std::size_t batches) {
  run.step("2. Allocate and free 16 MiB, and load a module");
  const std::uint8_t fill = sample::fresh_poison();
  const sample::guarded count{run, stream, word, fill};
  const auto load = SAMPLE_DRIVER(cuModuleLoadData);
  const auto find = SAMPLE_DRIVER(cuModuleGetFunction);
  // A trial is one call, so it takes a thousand to outlast a burst of other work on the host.
  const auto trials = static_cast<unsigned>(std::min<std::size_t>(4 * batches, 1000));
  std::vector<double> allocating;
  std::vector<double> loading;
  sample::core_tour tour;
  for (unsigned trial = 0; trial <= trials; ++trial) {
    tour.before_trial();
    stream.sync();
    allocating.push_back(seconds_for([] {
      void* memory = nullptr;
      sample::check(cudaMalloc(&memory, 16U << 20U));
      sample::check(cudaFree(memory));
    }));
    sample::driver_owner module{SAMPLE_DRIVER(cuModuleUnload)};
    CUfunction count_up = nullptr;
    loading.push_back(seconds_for([&] { // with lazy loading, the second call does the work
      sample::check(load(module.put(), fatbin::kernel.data()));
      sample::check(find(&count_up, module.get(), "count_up"));
    }));
    unsigned* address = word.data();
    void* argument = static_cast<void*>(&address);
    sample::check(SAMPLE_DRIVER(cuLaunchKernel)(count_up, 1, 1, 1, 1, 1, 1, 0, stream.get(),
                                                &argument, nullptr));
    stream.sync();
  }
  count.expect("the modules' count",
               [&](std::size_t) { return (fill * 0x01010101U) + trials + 1; });
  run.latency("allocate_and_free", 1, {allocating.begin() + 1, allocating.end()});
  run.latency("module_load", 1, {loading.begin() + 1, loading.end()});
}

// The runner has started CUDA and made a context, and has timed both. This shows that they work.
inline void new_process(const sample::context& run, sample::partner& parent) {
  const cuda::stream stream{cuda::devices[run.device()]};
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), (1 + sample::guard) * sizeof(unsigned)));
  const sample::guarded word{run, stream, cuda::std::span{memory.get(), 1 + sample::guard}};
  cuda::launch(stream, sample::distribute<32>(1), sample::write_pattern{}, run.pattern(2),
               word.span());
  word.expect("the new process's word", run.pattern(2));
  parent.send(sample::start_times_of_this_process());
}

// CUDA starts once in a process. This one's own start is left out: if nothing else was using the
// GPU, that included waking it.
inline void time_new_processes(const sample::context& run, std::size_t most_trials) {
  if (!sample::gpu_has(sample::capability::shared_gpu, run.device())) {
    run.note("start-up is not timed, since the compute mode allows only one process");
    return;
  }
  run.step("3. Start CUDA in new processes");
  std::vector<double> driver;
  std::vector<double> context;
  while (driver.size() < std::min<std::size_t>(most_trials, 3)) {
    sample::partner child{run};
    const auto times = child.receive<sample::start_times>();
    child.join();
    driver.push_back(times.driver);
    context.push_back(times.context);
  }
  sample::duration(run, "start_up", driver);
  sample::duration(run, "context", context);
}

} // namespace starts
