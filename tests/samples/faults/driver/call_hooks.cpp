// Every operation that is not a copy, a flag or a graph's node. Calls that free something are left
// alone, since a destructor cannot report their failure; so are queries.
#include "hook.hpp"
#include "injector.hpp"

#include <tuple>
#include <type_traits>

namespace fault {
namespace {

template <class Wanted, class... Args>
Wanted argument_of_type(Args... args) {
  Wanted found{};
  (
      [&](auto argument) {
        if constexpr (std::is_same_v<decltype(argument), Wanted>) {
          found = argument;
        }
      }(args),
      ...);
  return found;
}

template <kind Type>
constexpr auto plain = [](auto next, auto... args) {
  return intercept(
      // NOLINTNEXTLINE(modernize-avoid-c-style-cast): it takes the template argument for a cast
      {Type, next.name, argument_of_type<CUstream>(args...), argument_of_type<CUevent>(args...)},
      [&] { return next(args...); });
};

constexpr auto launch_ex = [](auto next, const CUlaunchConfig* config, auto... args) {
  return intercept({kind::launch, next.name, config->hStream},
                   [&] { return next(config, args...); });
};

// The runtime loads the program's own code in this way too, with options, and keeps any error to
// itself until that code is used.
constexpr auto load_library = [](auto next, auto... args) {
  const bool by_runtime = std::get<sizeof...(args) - 1>(std::tuple{args...}) > 0;
  return by_runtime ? next(args...) : plain<kind::other>(next, args...);
};

} // namespace
} // namespace fault

using fault::kind;
using fault::plain;

FAULT_HOOK(cuMemsetD8, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD16, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD32, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD8Async, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD16Async, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD32Async, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD2D8, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD2D16, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD2D32, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD2D8Async, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD2D16Async, 3020, plain<kind::fill>)
FAULT_HOOK(cuMemsetD2D32Async, 3020, plain<kind::fill>)

FAULT_HOOK(cuLaunchKernel, 4000, plain<kind::launch>)
FAULT_HOOK(cuLaunchCooperativeKernel, 9000, plain<kind::launch>)
FAULT_HOOK(cuLaunchHostFunc, 10000, plain<kind::launch>)
FAULT_HOOK(cuStreamAddCallback, 5000, plain<kind::launch>)
FAULT_HOOK(cuLaunchKernelEx, 11060, fault::launch_ex)
FAULT_HOOK(cuGraphLaunch, 10000, plain<kind::graph>)

FAULT_HOOK(cuGraphExecUpdate, 12000, plain<kind::update>)
FAULT_HOOK(cuGraphNodeSetEnabled, 11060, plain<kind::update>)
FAULT_HOOK(cuGraphExecKernelNodeSetParams, 12000, plain<kind::update>)
FAULT_HOOK(cuGraphExecMemcpyNodeSetParams, 10020, plain<kind::update>)
FAULT_HOOK(cuGraphExecMemsetNodeSetParams, 10020, plain<kind::update>)
FAULT_HOOK(cuGraphExecHostNodeSetParams, 10020, plain<kind::update>)

FAULT_HOOK(cuStreamWaitEvent, 3020, plain<kind::wait>)
FAULT_HOOK(cuEventRecord, 2000, plain<kind::record>)
FAULT_HOOK(cuEventRecordWithFlags, 11010, plain<kind::record>)
FAULT_HOOK(cuStreamSynchronize, 2000, plain<kind::sync>)
FAULT_HOOK(cuEventSynchronize, 2000, plain<kind::sync>)
// In CUDA 13 this name gained an argument.
FAULT_ENROL(faults, sync_tag, "cuCtxSynchronize", cuCtxSynchronize, 2000, 13000, plain<kind::sync>)
FAULT_ENROL(faults, sync_v2_tag, "cuCtxSynchronize", cuCtxSynchronize_v2, 13000, INT_MAX,
            plain<kind::sync>)

FAULT_HOOK(cuMemAlloc, 3020, plain<kind::alloc>)
FAULT_HOOK(cuMemAllocPitch, 3020, plain<kind::alloc>)
FAULT_HOOK(cuMemAllocHost, 3020, plain<kind::alloc>)
FAULT_HOOK(cuMemHostAlloc, 2020, plain<kind::alloc>)
FAULT_HOOK(cuMemAllocManaged, 6000, plain<kind::alloc>)
FAULT_HOOK(cuMemCreate, 10020, plain<kind::alloc>)
FAULT_HOOK(cuArray3DCreate, 3020, plain<kind::alloc>)
FAULT_HOOK(cuMipmappedArrayCreate, 5000, plain<kind::alloc>)
FAULT_HOOK(cuMemAllocAsync, 11020, plain<kind::alloc>)
FAULT_HOOK(cuMemAllocFromPoolAsync, 11020, plain<kind::alloc>)

FAULT_HOOK(cuMemPoolSetAccess, 11020, plain<kind::grant>)
FAULT_HOOK(cuCtxEnablePeerAccess, 4000, plain<kind::grant>)

FAULT_HOOK(cuInit, 2000, plain<kind::other>)
FAULT_HOOK(cuMemPoolCreate, 11020, plain<kind::other>)
FAULT_HOOK(cuMemPoolTrimTo, 11020, plain<kind::other>)
FAULT_HOOK(cuMemPoolExportToShareableHandle, 11020, plain<kind::other>)
FAULT_HOOK(cuMemPoolImportFromShareableHandle, 11020, plain<kind::other>)
FAULT_HOOK(cuMemPoolExportPointer, 11020, plain<kind::other>)
FAULT_HOOK(cuMemPoolImportPointer, 11020, plain<kind::other>)
FAULT_HOOK(cuMemHostRegister, 6050, plain<kind::other>)
FAULT_HOOK(cuMemAddressReserve, 10020, plain<kind::other>)
FAULT_HOOK(cuMemMap, 10020, plain<kind::other>)
FAULT_HOOK(cuMemSetAccess, 10020, plain<kind::other>)
FAULT_HOOK(cuMemExportToShareableHandle, 10020, plain<kind::other>)
FAULT_HOOK(cuMemImportFromShareableHandle, 10020, plain<kind::other>)
FAULT_HOOK(cuIpcGetMemHandle, 4010, plain<kind::other>)
FAULT_HOOK(cuIpcOpenMemHandle, 11000, plain<kind::other>)
FAULT_HOOK(cuIpcGetEventHandle, 4010, plain<kind::other>)
FAULT_HOOK(cuIpcOpenEventHandle, 4010, plain<kind::other>)
FAULT_HOOK(cuImportExternalMemory, 10000, plain<kind::other>)
FAULT_HOOK(cuExternalMemoryGetMappedBuffer, 10000, plain<kind::other>)
FAULT_HOOK(cuImportExternalSemaphore, 10000, plain<kind::other>)

FAULT_HOOK(cuMemPrefetchAsync, 12020, plain<kind::other>)
FAULT_HOOK(cuMemPrefetchBatchAsync, 13000, plain<kind::other>)
FAULT_HOOK(cuMemDiscardBatchAsync, 13000, plain<kind::other>)
FAULT_HOOK(cuMemDiscardAndPrefetchBatchAsync, 13000, plain<kind::other>)
FAULT_HOOK(cuStreamAttachMemAsync, 6000, plain<kind::other>)
FAULT_HOOK(cuGraphUpload, 11010, plain<kind::other>)

FAULT_HOOK(cuCtxCreate, 12050, plain<kind::other>)
FAULT_HOOK(cuModuleLoad, 2000, plain<kind::other>)
FAULT_HOOK(cuModuleLoadData, 2000, plain<kind::other>)
FAULT_HOOK(cuModuleLoadDataEx, 2010, plain<kind::other>)
FAULT_HOOK(cuLibraryLoadData, 12000, fault::load_library)
FAULT_HOOK(cuFuncLoad, 12040, plain<kind::other>)
FAULT_HOOK(cuLinkAddData, 6050, plain<kind::other>)
FAULT_HOOK(cuLinkComplete, 5050, plain<kind::other>)

FAULT_HOOK(cuCheckpointProcessLock, 12080, plain<kind::other>)
FAULT_HOOK(cuCheckpointProcessCheckpoint, 12080, plain<kind::other>)
FAULT_HOOK(cuCheckpointProcessRestore, 12080, plain<kind::other>)
FAULT_HOOK(cuCheckpointProcessUnlock, 12080, plain<kind::other>)
