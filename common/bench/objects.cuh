// Each kind of object, with one life of it: made, used and destroyed, or refused on the way.
#pragma once

#include <bench/lender.cuh>
#include <bench/tally.cuh>

#include <future>

namespace bench {

/// What the threads of one case share.
struct commons : trial {
  pool_owner pool{has_exportable_pools(run)
                      ? make_pool(run, cudaMemHandleTypePosixFileDescriptor).release()
                      : nullptr};
};

struct object_kind {
  const char* name;
  void (*live)(const commons& on, tally& work);
  std::size_t race_lives = 1; // what each thread needs, to be sure of meeting a rare race
};

namespace objects {

inline constexpr std::size_t bytes = 256U << 10U;
inline constexpr std::size_t too_many_bytes = std::size_t{1} << 60U;

inline void refused(auto status, std::string_view what) {
  insist(static_cast<int>(status) != 0, "{} is refused", what);
  cudaGetLastError();
}

inline void launch_and_prove(const graph_owner& graph, const tally& work) {
  const exec_owner exec = instantiate(graph.get());
  check(cudaGraphLaunch(exec.get(), work.stream()));
  work.prove();
}

inline void through_pool(cudaMemPool_t pool, tally& work) {
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool, work.stream()));
  work.prove_through(memory);
  check(cudaMemsetAsync(memory, 1, bytes, work.stream()));
  check(cudaFreeAsync(memory, work.stream()));
}

inline void through_array(cudaArray_t array, tally& work) {
  constexpr std::size_t word = sizeof(unsigned);
  unsigned held = 0;
  work.tick(work.stream());
  check(cudaMemcpy2DToArrayAsync(array, 0, 0, work.count(), word, word, 1, cudaMemcpyDefault,
                                 work.stream()));
  check(cudaMemcpy2DFromArrayAsync(&held, word, array, 0, 0, word, 1, cudaMemcpyDefault,
                                   work.stream()));
  check(cudaStreamSynchronize(work.stream()));
  insist(held == work.expected, "the array holds {} (it holds {})", work.expected, held);
}

inline void expect_lent_word(const trial& on, const tally& work, const void* memory) {
  insist(work.read(memory) == lent_word(on.run), "the import holds what its exporter wrote");
}

// The same kernel as add_one. With `call`, it needs a function that nobody defines.
inline std::string ptx(bool call) {
  return std::string{".version 7.0\n.target sm_75\n.address_size 64\n"} +
         (call ? ".extern .func missing();\n" : "") +
         ".visible .entry add_one(.param .u64 count) {\n.reg .b64 p;\nld.param.u64 p, [count];\n" +
         (call ? "call.uni missing, ();\n" : "") + "red.add.u32 [p], 1;\nret;\n}\n";
}

inline void run_module(const void* image, tally& work) {
  sample::owner<CUmodule, SAMPLE_DRIVER(cuModuleUnload)> module;
  CUfunction kernel = nullptr;
  check(SAMPLE_DRIVER(cuModuleLoadData)(module.put(), image));
  check(SAMPLE_DRIVER(cuModuleGetFunction)(&kernel, module.get(), "add_one"));
  check(SAMPLE_DRIVER(cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, 0, work.stream(), work.arguments(),
                                      nullptr));
  ++work.expected;
  work.prove();
}

inline void link(bool undefined, tally& work) {
  sample::owner<CUlinkState, SAMPLE_DRIVER(cuLinkDestroy)> state;
  std::string source = ptx(undefined);
  void* image = nullptr;
  std::size_t size = 0;
  check(SAMPLE_DRIVER(cuLinkCreate)(0, nullptr, nullptr, state.put()));
  check(SAMPLE_DRIVER(cuLinkAddData)(state.get(), CU_JIT_INPUT_PTX, source.data(),
                                     source.size() + 1, "add_one", 0, nullptr, nullptr));
  const CUresult linked = SAMPLE_DRIVER(cuLinkComplete)(state.get(), &image, &size);
  if (undefined) {
    refused(linked, "a link with an undefined symbol");
  } else {
    check(linked);
    run_module(image, work);
  }
}

inline std::vector<object_kind> plain_memory() {
  return {
      {"device memory",
       [](const commons&, tally& work) { work.prove_through(allocate(bytes).get()); }},
      {"pitched memory",
       [](const commons&, tally& work) {
         device_memory memory;
         std::size_t pitch = 0;
         check(cudaMallocPitch(memory.put(), &pitch, 1000, 200));
         work.prove_through(memory.get());
       }},
      {"pinned memory",
       [](const commons&, tally& work) {
         pinned_memory memory;
         check(cudaMallocHost(memory.put(), bytes));
         work.prove_through(memory.get());
       }},
      {"registered memory",
       [](const commons& on, tally& work) {
         need(has(on.run, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED), "registering host memory");
         struct alignas(65536) pages : std::array<std::byte, bytes> {
         }; // shared with no other thread
         const auto memory = std::make_unique<pages>();
         check(cudaHostRegister(memory->data(), bytes, cudaHostRegisterDefault));
         const registration registered{memory->data()};
         work.prove_through(memory->data());
         refused(cudaHostRegister(memory->data(), bytes, cudaHostRegisterDefault),
                 "registering it again");
       }},
      {"managed memory",
       [](const commons& on, tally& work) {
         need(has(on.run, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS), "managed memory");
         device_memory memory;
         check(cudaMallocManaged(memory.put(), bytes));
         work.prove_through(memory.get());
       }},
      {"virtual memory",
       [](const commons& on, tally& work) { work.prove_through(mapped_memory{on.run}.get()); }},
      {"an array, with a texture and a surface",
       [](const commons&, tally& work) {
         const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
         array_owner array;
         check(cudaMallocArray(array.put(), &format, 256, 256, cudaArraySurfaceLoadStore));
         cudaResourceDesc resource{};
         resource.resType = cudaResourceTypeArray;
         resource.res.array.array = array.get();
         const cudaTextureDesc sampling{};
         sample::owner<cudaTextureObject_t, cudaDestroyTextureObject> texture;
         sample::owner<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface;
         check(cudaCreateTextureObject(texture.put(), &resource, &sampling, nullptr));
         check(cudaCreateSurfaceObject(surface.put(), &resource));
         through_array(array.get(), work);
       }},
      {"a mipmapped array",
       [](const commons&, tally& work) {
         const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
         mipmap_owner chain;
         cudaArray_t level = nullptr;
         check(cudaMallocMipmappedArray(chain.put(), &format, {256, 256, 0}, 4));
         check(cudaGetMipmappedArrayLevel(&level, chain.get(), 2));
         through_array(level, work);
       }},
      {"an allocation that is too large",
       [](const commons&, tally&) {
         device_memory memory;
         refused(cudaMalloc(memory.put(), too_many_bytes), "an exabyte");
       }},
  };
}

inline std::vector<object_kind> pools_and_sharing() {
  return {
      {"a pool",
       [](const commons& on, tally& work) {
         const pool_owner pool = make_pool(on.run);
         through_pool(pool.get(), work);
         check(cudaStreamSynchronize(work.stream()));
       }},
      {"a pool that is destroyed while busy",
       [](const commons& on, tally& work) { through_pool(make_pool(on.run).get(), work); }},
      {"memory from a shared pool",
       [](const commons& on, tally& work) {
         need(on.pool.get() != nullptr, "pools that export as a file descriptor");
         through_pool(on.pool.get(), work);
         check(cudaStreamSynchronize(work.stream()));
       }},
      {"an imported pool",
       [](const commons& on, tally&) {
         need(on.pool.get() != nullptr, "pools that export as a file descriptor");
         sample::descriptor file;
         check(cudaMemPoolExportToShareableHandle(file.put(), on.pool.get(),
                                                  cudaMemHandleTypePosixFileDescriptor, 0));
         import_pool(on.run, file.get());
       },
       30'000}, // its known race shows about once in 10,000 lives
      {"imported virtual memory",
       [](const commons& on, tally& work) {
         need(has(on.run, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED),
              "memory that exports as a file descriptor");
         work.prove_through(mapped_memory{on.run, true}.get());
       }},
      {"memory opened by its IPC handle",
       [](const commons& on, tally& work) {
         expect_lent_word(on, work, open_lent_memory(on).get());
       }},
  };
}

inline std::vector<object_kind> streams() {
  return {
      {"a stream that is destroyed while busy, and an event",
       [](const commons&, tally& work) {
         const stream_owner stream = make_stream();
         order(work.stream(), stream.get());
         work.tick(stream.get());
         order(stream.get(), work.stream());
       }},
      {"an event that is waited for",
       [](const commons&, tally& work) {
         const event_owner event = make_event(cudaEventBlockingSync);
         work.tick(work.stream());
         check(cudaEventRecord(event.get(), work.stream()));
         check(cudaEventSynchronize(event.get()));
       }},
      {"a host function",
       [](const commons&, tally& work) {
         std::atomic<int> calls = 0;
         check(cudaLaunchHostFunc(
             work.stream(), [](void* count) { ++*static_cast<std::atomic<int>*>(count); }, &calls));
         check(cudaStreamSynchronize(work.stream()));
         insist(calls == 1, "a host function runs once (it ran {} times)", calls.load());
       }},
      {"a thread, and its default stream",
       [](const commons& on, tally& work) {
         work.prove();
         std::async(std::launch::async, [&] {
           check(cudaSetDevice(on.run.device()));
           work.tick(cudaStreamPerThread);
           check(cudaStreamSynchronize(cudaStreamPerThread));
         }).get();
       }},
  };
}

inline std::vector<object_kind> graphs() {
  return {
      {"a captured graph, and its clone",
       [](const commons&, tally& work) {
         const graph_owner graph = capture(work.stream(), [&] { work.tick(work.stream()); });
         graph_owner clone;
         check(cudaGraphClone(clone.put(), graph.get()));
         launch_and_prove(clone, work);
       }},
      {"a graph that allocates",
       [](const commons& on, tally& work) {
         need(has(on.run, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED), "memory pools");
         const auto queue = [&] {
           void* memory = nullptr;
           check(cudaMallocAsync(&memory, bytes, work.stream()));
           check(cudaMemsetAsync(memory, 1, bytes, work.stream()));
           check(cudaFreeAsync(memory, work.stream()));
           work.tick(work.stream());
         };
         launch_and_prove(capture(work.stream(), queue), work);
       }},
      {"a graph with a conditional node",
       [](const commons&, tally& work) {
         cudaGraph_t body = nullptr;
         const graph_owner graph =
             capture(work.stream(), [&] { body = add_if_node(work.stream()); });
         check(cudaStreamBeginCaptureToGraph(work.stream(), body, nullptr, nullptr, 0,
                                             cudaStreamCaptureModeThreadLocal));
         work.tick(work.stream());
         check(cudaStreamEndCapture(work.stream(), &body));
         launch_and_prove(graph, work);
       }},
      {"an update, and one that is refused",
       [](const commons&, tally& work) {
         const auto ticks = [&](int count) {
           return capture(work.stream(), [&] {
             for (int i = 0; i < count; ++i) {
               check(work.try_tick(work.stream()));
             }
           });
         };
         const exec_owner exec = instantiate(ticks(1).get());
         insist(update(exec.get(), ticks(1).get()), "a graph can be updated from its like");
         check(cudaGraphLaunch(exec.get(), work.stream()));
         ++work.expected;
         work.prove();
         insist(!update(exec.get(), ticks(2).get()), "an update with another topology is refused");
       }},
      {"a capture that is invalidated",
       [](const commons&, tally& work) {
         graph_owner graph;
         check(cudaStreamBeginCapture(work.stream(), cudaStreamCaptureModeThreadLocal));
         check(work.try_tick(work.stream()));
         refused(cudaStreamSynchronize(work.stream()), "waiting for a stream in capture");
         refused(cudaStreamEndCapture(work.stream(), graph.put()), "ending that capture");
       }},
      {"a user object",
       [](const commons&, tally&) {
         graph_owner graph;
         cudaUserObject_t object = nullptr;
         check(cudaGraphCreate(graph.put(), 0));
         check(cudaUserObjectCreate(
             &object, new int{}, [](void* held) { delete static_cast<int*>(held); }, 1,
             cudaUserObjectNoDestructorSync));
         check(cudaGraphRetainUserObject(graph.get(), object, 1, cudaGraphUserObjectMove));
       }},
  };
}

inline std::vector<object_kind> code() {
  return {
      {"a module", [](const commons&, tally& work) { run_module(ptx(false).c_str(), work); }},
      {"a module that does not compile",
       [](const commons&, tally&) {
         sample::owner<CUmodule, SAMPLE_DRIVER(cuModuleUnload)> module;
         refused(SAMPLE_DRIVER(cuModuleLoadData)(module.put(), (ptx(false) + "nonsense").c_str()),
                 "malformed PTX");
       }},
      {"a library",
       [](const commons&, tally& work) {
         const std::string source = ptx(false);
         sample::owner<cudaLibrary_t, cudaLibraryUnload> library;
         cudaKernel_t kernel = nullptr;
         check(cudaLibraryLoadData(library.put(), source.c_str(), nullptr, nullptr, 0, nullptr,
                                   nullptr, 0));
         check(cudaLibraryGetKernel(&kernel, library.get(), "add_one"));
         check(cudaLaunchKernel(static_cast<const void*>(kernel), 1, 1, work.arguments(), 0,
                                work.stream()));
         ++work.expected;
         work.prove();
       }},
      {"a library of the driver's",
       [](const commons&, tally& work) {
         const std::string source = ptx(false);
         sample::owner<CUlibrary, SAMPLE_DRIVER(cuLibraryUnload)> library;
         CUkernel kernel = nullptr;
         check(SAMPLE_DRIVER(cuLibraryLoadData)(library.put(), source.c_str(), nullptr, nullptr, 0,
                                                nullptr, nullptr, 0));
         check(SAMPLE_DRIVER(cuLibraryGetKernel)(&kernel, library.get(), "add_one"));
         check(SAMPLE_DRIVER(cuLaunchKernel)(reinterpret_cast<CUfunction>(kernel), 1, 1, 1, 1, 1, 1,
                                             0, work.stream(), work.arguments(), nullptr));
         ++work.expected;
         work.prove();
       }},
      {"a link", [](const commons&, tally& work) { link(false, work); }},
      {"a link with an undefined symbol", [](const commons&, tally& work) { link(true, work); }},
      {"a context",
       [](const commons& on, tally&) {
         sample::owner<CUcontext, SAMPLE_DRIVER(cuCtxDestroy)> context; // destroying it pops it
         CUdeviceptr memory = 0;                                        // and frees this
         check(SAMPLE_DRIVER(cuCtxCreate)(context.put(), nullptr, 0, on.run.device()));
         check(SAMPLE_DRIVER(cuMemAlloc)(&memory, bytes));
       }},
  };
}

} // namespace objects

inline std::vector<object_kind> every_object() {
  std::vector<object_kind> all;
  for (const auto group : {objects::plain_memory, objects::pools_and_sharing, objects::streams,
                           objects::graphs, objects::code}) {
    std::ranges::copy(group(), std::back_inserter(all));
  }
  return all;
}

} // namespace bench
