// Owners for the C API's objects, and the usual ways to make them. The endurance tests call that
// API directly, since the driver is what they test.
#pragma once

#include <bench/cases.hpp>
#include <sample/sample.cuh>

namespace bench {

using sample::check;

using device_memory = sample::owner<void*, cudaFree>;
using pinned_memory = sample::owner<void*, cudaFreeHost>;
using registration = sample::owner<void*, cudaHostUnregister>;
using array_owner = sample::owner<cudaArray_t, cudaFreeArray>;
using mipmap_owner = sample::owner<cudaMipmappedArray_t, cudaFreeMipmappedArray>;
using pool_owner = sample::owner<cudaMemPool_t, cudaMemPoolDestroy>;
using stream_owner = sample::owner<cudaStream_t, cudaStreamDestroy>;
using event_owner = sample::owner<cudaEvent_t, cudaEventDestroy>;
using graph_owner = sample::owner<cudaGraph_t, cudaGraphDestroy>;
using exec_owner = sample::owner<cudaGraphExec_t, cudaGraphExecDestroy>;

inline int attribute(const sample::context& run, CUdevice_attribute which) {
  int value = 0;
  check(SAMPLE_DRIVER(cuDeviceGetAttribute)(&value, which, run.device()));
  return value;
}

inline bool has(const sample::context& run, CUdevice_attribute which) {
  return attribute(run, which) != 0;
}

inline bool has_exportable_pools(const sample::context& run) {
  return has(run, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) &&
         (attribute(run, CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES) &
          CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) != 0;
}

inline device_memory allocate(std::size_t bytes) {
  device_memory made;
  check(cudaMalloc(made.put(), bytes));
  return made;
}

inline stream_owner make_stream() {
  stream_owner made;
  check(cudaStreamCreateWithFlags(made.put(), cudaStreamNonBlocking));
  return made;
}

inline event_owner make_event(unsigned flags = cudaEventDisableTiming) {
  event_owner made;
  check(cudaEventCreateWithFlags(made.put(), flags));
  return made;
}

inline pool_owner make_pool(const sample::context& run,
                            cudaMemAllocationHandleType handles = cudaMemHandleTypeNone) {
  need(has(run, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED), "memory pools");
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.handleTypes = handles;
  properties.location = {cudaMemLocationTypeDevice, run.device()};
  pool_owner made;
  check(cudaMemPoolCreate(made.put(), &properties));
  return made;
}

// A descriptor is passed by its value, in place of a pointer.
inline void* as_handle(int file) {
  return reinterpret_cast<void*>(std::intptr_t{file}); // NOLINT(performance-no-int-to-ptr)
}

inline pool_owner import_pool(const sample::context& run, int file) {
  pool_owner made;
  check(cudaMemPoolImportFromShareableHandle(made.put(), as_handle(file),
                                             cudaMemHandleTypePosixFileDescriptor, 0));
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, run.device()},
                                 cudaMemAccessFlagsProtReadWrite};
  check(cudaMemPoolSetAccess(made.get(), &access, 1));
  return made;
}

/// What is queued in `later` from now on follows what is in `earlier`.
inline void order(cudaStream_t earlier, cudaStream_t later) {
  const event_owner event = make_event();
  check(cudaEventRecord(event.get(), earlier));
  check(cudaStreamWaitEvent(later, event.get()));
}

inline graph_owner capture(cudaStream_t stream, const std::function<void()>& queue) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  const sample::end_capture_on_throw ending{cuda::stream_ref{stream}};
  queue();
  graph_owner made;
  check(cudaStreamEndCapture(stream, made.put()));
  return made;
}

inline exec_owner instantiate(cudaGraph_t graph) {
  exec_owner made;
  check(cudaGraphInstantiate(made.put(), graph));
  return made;
}

/// False if the driver refuses, as it may.
inline bool update(cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo why{};
  const cudaError_t status = cudaGraphExecUpdate(exec, graph, &why);
  if (status != cudaErrorGraphExecUpdateFailure) {
    check(status);
  }
  cudaGetLastError();
  return status == cudaSuccess;
}

/// Adds an IF node that is always taken to what `stream` is capturing, and returns its empty body.
inline cudaGraph_t add_if_node(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* last = nullptr;
  std::size_t count = 0;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, nullptr, &count));
  cudaGraphNodeParams what{};
  what.type = cudaGraphNodeTypeConditional;
  what.conditional.type = cudaGraphCondTypeIf;
  what.conditional.size = 1;
  check(cudaGraphConditionalHandleCreate(&what.conditional.handle, graph, 1,
                                         cudaGraphCondAssignDefault));
  cudaGraphNode_t node = nullptr;
  check(cudaGraphAddNode(&node, graph, last, nullptr, count, &what));
  check(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1,
                                            cudaStreamSetCaptureDependencies));
  return what.conditional.phGraph_out[0];
}

/// One granule of virtual memory, mapped. With `via_descriptor` it is exported and imported first.
class mapped_memory {
public:
  explicit mapped_memory(const sample::context& run, bool via_descriptor = false) {
    need(has(run, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED), "virtual memory");
    constexpr auto as_file = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, run.device()};
    properties.requestedHandleTypes = via_descriptor ? as_file : CU_MEM_HANDLE_TYPE_NONE;
    check(SAMPLE_DRIVER(cuMemGetAllocationGranularity)(&size_, &properties,
                                                       CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    // The mapping keeps the memory alive after its handle is released.
    sample::owner<CUmemGenericAllocationHandle, SAMPLE_DRIVER(cuMemRelease)> memory;
    check(SAMPLE_DRIVER(cuMemCreate)(memory.put(), size_, &properties, 0));
    if (via_descriptor) {
      sample::descriptor file;
      check(SAMPLE_DRIVER(cuMemExportToShareableHandle)(file.put(), memory.get(), as_file, 0));
      check(SAMPLE_DRIVER(cuMemImportFromShareableHandle)(memory.put(), as_handle(file.get()),
                                                          as_file));
    }
    check(SAMPLE_DRIVER(cuMemAddressReserve)(&address_, size_, 0, 0, 0));
    check(SAMPLE_DRIVER(cuMemMap)(address_, size_, 0, memory.get(), 0));
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    check(SAMPLE_DRIVER(cuMemSetAccess)(address_, size_, &access, 1));
  }
  mapped_memory(const mapped_memory&) = delete;
  ~mapped_memory() {
    SAMPLE_DRIVER(cuMemUnmap)(address_, size_);
    SAMPLE_DRIVER(cuMemAddressFree)(address_, size_);
  }

  [[nodiscard]] void* get() const {
    return reinterpret_cast<void*>(address_); // NOLINT(performance-no-int-to-ptr)
  }

private:
  CUdeviceptr address_{};
  std::size_t size_{};
};

} // namespace bench
