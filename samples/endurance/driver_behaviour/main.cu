// What is set can be read back, copied, cloned and updated, and what is held twice outlives its
// first release. A pass proves that, and records what a release of the driver is free to change.
#include "records.cuh"
#include "updates.cuh"

#include <bench/lender.cuh>

using bench::check, bench::insist, bench::need, bench::trial;

void reads_back(std::string_view what, auto read, auto set) {
  insist(read == set, "{} reads back as {} (it is {})", what, set, read);
}

void stream_settings(const trial& /*on*/) {
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  bench::stream_owner stream;
  check(cudaStreamCreateWithPriority(stream.put(), cudaStreamNonBlocking, greatest));
  int priority = 1;
  unsigned flags = 0;
  check(cudaStreamGetPriority(stream.get(), &priority));
  check(cudaStreamGetFlags(stream.get(), &flags));
  reads_back("the priority", priority, greatest);
  reads_back("the flags", flags, unsigned{cudaStreamNonBlocking});

  const bench::stream_owner copy = bench::make_stream();
  cudaStreamAttrValue value{};
  value.syncPolicy = cudaSyncPolicyYield;
  check(cudaStreamSetAttribute(stream.get(), cudaStreamAttributeSynchronizationPolicy, &value));
  check(cudaStreamCopyAttributes(copy.get(), stream.get()));
  for (cudaStream_t one : {stream.get(), copy.get()}) {
    cudaStreamAttrValue read{};
    check(cudaStreamGetAttribute(one, cudaStreamAttributeSynchronizationPolicy, &read));
    reads_back("the way to wait", read.syncPolicy, value.syncPolicy);
  }
}

void node_settings(const trial& /*on*/) {
  const updates::table at;
  const auto one_kernel = [&] {
    return bench::capture(at.stream.get(), [&] { updates::launch{}.on(at); });
  };
  const bench::graph_owner graph = one_kernel();
  const bench::graph_owner copy = one_kernel();
  int least = 0;
  cudaKernelNodeAttrValue value{};
  check(cudaDeviceGetStreamPriorityRange(&least, &value.priority));
  check(cudaGraphKernelNodeSetAttribute(updates::only_node(graph), cudaKernelNodeAttributePriority,
                                        &value));
  bench::graph_owner clone;
  check(cudaGraphClone(clone.put(), graph.get()));
  check(SAMPLE_DRIVER(cuGraphKernelNodeCopyAttributes)(updates::only_node(copy),
                                                       updates::only_node(graph)));
  for (const bench::graph_owner* one : {&graph, &std::as_const(clone), &copy}) {
    cudaKernelNodeAttrValue read{};
    check(cudaGraphKernelNodeGetAttribute(updates::only_node(*one), cudaKernelNodeAttributePriority,
                                          &read));
    reads_back("the node's priority", read.priority, value.priority);
  }
}

void pool_settings(const trial& on) {
  const bench::pool_owner pool = bench::make_pool(on.run);
  const auto round_trip = [&](std::string_view what, cudaMemPoolAttr which, auto value) {
    auto read = static_cast<decltype(value)>(~value);
    check(cudaMemPoolSetAttribute(pool.get(), which, &value));
    check(cudaMemPoolGetAttribute(pool.get(), which, &read));
    reads_back(what, read, value);
  };
  round_trip("the release threshold", cudaMemPoolAttrReleaseThreshold, std::uint64_t{5} << 32U);
  for (const int allowed : {0, 1}) {
    round_trip("reuse after events", cudaMemPoolReuseFollowEventDependencies, allowed);
    round_trip("opportunistic reuse", cudaMemPoolReuseAllowOpportunistic, allowed);
    round_trip("reuse by new waits", cudaMemPoolReuseAllowInternalDependencies, allowed);
  }
}

void kernel_settings(const trial& /*on*/) {
  const auto kernel = updates::describe_launch<3>; // the other cases launch 1 and 2
  cudaFuncAttributes read{};
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 60'000));
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 75));
  check(cudaFuncGetAttributes(&read, kernel));
  reads_back("the most shared memory", read.maxDynamicSharedSizeBytes, 60'000);
  reads_back("the carve-out", read.preferredShmemCarveout, 75);
}

void managed_advice(const trial& on) {
  need(bench::has(on.run, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS), "managed memory");
  constexpr std::size_t bytes = 2U << 20U;
  bench::device_memory memory;
  check(cudaMallocManaged(memory.put(), bytes));
  const auto after = [&](cudaMemoryAdvise advice, cudaMemRangeAttribute which) {
    int read = 9999;
    check(cudaMemAdvise(memory.get(), bytes, advice, {cudaMemLocationTypeDevice, on.run.device()}));
    check(cudaMemRangeGetAttribute(&read, sizeof read, which, memory.get(), bytes));
    return read;
  };
  reads_back("read mostly", after(cudaMemAdviseSetReadMostly, cudaMemRangeAttributeReadMostly), 1);
  reads_back("read mostly", after(cudaMemAdviseUnsetReadMostly, cudaMemRangeAttributeReadMostly),
             0);
  reads_back("the preferred place",
             after(cudaMemAdviseSetPreferredLocation, cudaMemRangeAttributePreferredLocation),
             on.run.device());
  reads_back("who uses it", after(cudaMemAdviseSetAccessedBy, cudaMemRangeAttributeAccessedBy),
             on.run.device());
}

// The driver is asked first, since reading memory that has gone could fault the GPU.
void expect_alive(const trial& on, const void* memory, std::string_view promise) {
  std::size_t size = 0;
  const CUresult status = SAMPLE_DRIVER(cuPointerGetAttribute)(
      &size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, reinterpret_cast<CUdeviceptr>(memory));
  insist(status == CUDA_SUCCESS && size >= bench::lent_bytes, promise);
  insist(bench::tally{}.read(memory) == bench::lent_word(on.run),
         "the import holds what its exporter wrote");
}

// Nothing is released after a failure, since freeing what has gone can corrupt the heap.
void imported_twice(const trial& on) {
  const bench::pool_owner& pool = *new bench::pool_owner{bench::import_lent_pool(on)};
  void* kept = bench::import_lent_memory(on, pool).release();
  expect_alive(on, kept, "the driver knows an import");
  bench::import_lent_memory(on, pool).reset();
  expect_alive(on, kept, "an import lasts until it is freed itself");
  check(cudaFree(kept));
  delete &pool;
}

void opened_twice(const trial& on) {
  const auto kept = bench::open_lent_memory(on);
  bench::open_lent_memory(on).reset();
  expect_alive(on, kept.get(), "opening a handle again counts a reference");
}

void retained_again(const trial& on) {
  const bench::mapped_memory memory{on.run};
  CUmemGenericAllocationHandle handle{};
  CUmemAllocationProp read{};
  check(SAMPLE_DRIVER(cuMemRetainAllocationHandle)(&handle, memory.get()));
  check(SAMPLE_DRIVER(cuMemGetAllocationPropertiesFromHandle)(&read, handle));
  check(SAMPLE_DRIVER(cuMemRelease)(handle));
  reads_back("the memory's GPU", read.location.id, on.run.device());
  bench::tally{}.prove_through(memory.get());
}

std::vector<bench::test_case> cases() {
  std::vector<bench::test_case> all{{"the device's attributes", records::attributes},
                                    {"the limits", records::limits},
                                    {"harmless calls", records::harmless_calls},
                                    {"a stream's settings", stream_settings},
                                    {"a kernel node's settings", node_settings},
                                    {"a pool's settings", pool_settings},
                                    {"a kernel's settings", kernel_settings},
                                    {"advice on managed memory", managed_advice},
                                    {"pool memory that is imported twice", imported_twice},
                                    {"an IPC handle that is opened twice", opened_twice},
                                    {"virtual memory that is retained again", retained_again}};
  for (const updates::change& what : updates::changes()) {
    for (const updates::way& how : updates::ways()) {
      if (how.takes_attributes || !what.is_attribute) {
        const std::string name = sample::format("{}, {}", what.name, how.name);
        all.push_back({name, [=](const trial&) { updates::try_one(name, what, how); }});
      }
    }
  }
  return all;
}

void driver_behaviour(const sample::context& run) {
  const bench::lender parent{run};
  bench::run_cases(run, "driver_behaviour", cases(), parent.options);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, driver_behaviour, bench::serve<cases>, {bench::case_flag()});
}
