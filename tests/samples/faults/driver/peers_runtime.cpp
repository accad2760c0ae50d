// The simulated peers, as a program sees them through the runtime API. The runtime reaches devices
// through private driver tables, so it is shown one GPU, and these functions stand in front of it.
// That takes a program that links the shared runtime.
#include "injector.hpp"
#include "peers.hpp"
#include "pretend.hpp"

#include <cuda_runtime_api.h>

#include <dlfcn.h>

using fault::current_device;
using fault::peers_are_simulated;
using fault::the_ledger;

namespace {

template <class Function>
Function* runtime(const char* name) {
  // A framework may load the runtime privately, where RTLD_NEXT does not look.
  void* library = dlopen("libcudart.so.13", RTLD_NOW | RTLD_NOLOAD);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) {
    fault::give_up(std::string{"libcudart.so.13 is not loaded, or has no "} + name);
  }
  return reinterpret_cast<Function*>(function);
}

int real_ordinal(int device) {
  return peers_are_simulated() && device == 1 ? 0 : device;
}

std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

bool is_elsewhere(const void* pointer, int device) {
  const auto memory = the_ledger().find(address_of(pointer));
  return memory && memory->device != device;
}

cudaError_t as_runtime(CUresult status) {
  return static_cast<cudaError_t>(status);
}

} // namespace

#define RUNTIME(function) runtime<decltype(function)>(#function)

// The parameter names are the header's.
extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  const cudaError_t status = RUNTIME(cudaGetDeviceCount)(count);
  if (peers_are_simulated() && status == cudaSuccess) {
    *count = 2;
  }
  return status;
}

cudaError_t cudaSetDevice(int device) {
  current_device() = device;
  return RUNTIME(cudaSetDevice)(real_ordinal(device));
}

cudaError_t cudaGetDevice(int* device) {
  const cudaError_t status = RUNTIME(cudaGetDevice)(device);
  if (peers_are_simulated() && status == cudaSuccess) {
    *device = current_device();
  }
  return status;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return RUNTIME(cudaGetDeviceProperties)(prop, real_ordinal(device));
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attr, int srcDevice,
                                      int dstDevice) {
  if (!peers_are_simulated()) {
    return RUNTIME(cudaDeviceGetP2PAttribute)(value, attr, srcDevice, dstDevice);
  }
  if (attr != cudaDevP2PAttrNativeAtomicSupported) {
    fault::give_up("that attribute of a link is not simulated");
  }
  *value = the_ledger().can_access(srcDevice, dstDevice) && fault::pretends("nvlink") ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return fault::pretends("no_code_on_" + std::to_string(current_device()))
             ? cudaErrorNoKernelImageForDevice
             : RUNTIME(cudaFuncGetAttributes)(attr, func);
}

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  const cudaError_t status = RUNTIME(cudaMalloc)(devPtr, size);
  if (peers_are_simulated() && status == cudaSuccess) {
    fault::place(address_of(*devPtr), size, current_device(), nullptr);
  }
  return status;
}

cudaError_t cudaFree(void* devPtr) {
  if (peers_are_simulated()) {
    the_ledger().free(address_of(devPtr));
  }
  return RUNTIME(cudaFree)(devPtr);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  const cudaError_t status = RUNTIME(cudaPointerGetAttributes)(attributes, ptr);
  if (peers_are_simulated() && is_elsewhere(ptr, 0)) {
    attributes->device = 1;
  }
  return status;
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
  if (!peers_are_simulated()) {
    return RUNTIME(cudaDeviceEnablePeerAccess)(peerDevice, flags);
  }
  return as_runtime(fault::intercept({fault::kind::grant, "cuCtxEnablePeerAccess"}, [&] {
    if (!the_ledger().can_access(current_device(), peerDevice)) {
      return fault::refuse(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, "these GPUs are not peers");
    }
    return the_ledger().set_access(current_device(), nullptr, true)
               ? CUDA_SUCCESS
               : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
  }));
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  if (!peers_are_simulated()) {
    return RUNTIME(cudaDeviceDisablePeerAccess)(peerDevice);
  }
  return peerDevice != current_device() && the_ledger().set_access(current_device(), nullptr, false)
             ? cudaSuccess
             : cudaErrorPeerAccessNotEnabled;
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice,
                                size_t count, cudaStream_t stream) {
  if (peers_are_simulated() && (is_elsewhere(dst, dstDevice) || is_elsewhere(src, srcDevice))) {
    return as_runtime(fault::refuse(CUDA_ERROR_INVALID_VALUE, "a peer copy named the wrong GPU"));
  }
  return RUNTIME(cudaMemcpyPeerAsync)(dst, real_ordinal(dstDevice), src, real_ordinal(srcDevice),
                                      count, stream);
}

} // extern "C"
