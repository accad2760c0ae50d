// Exports a pitched slice of device memory, and maps it in another process. With
// tensor_descriptor.hpp, it needs only CCCL, and does not link libcuda.
#pragma once

#include "tensor_descriptor.hpp"

#include <cuda.h>
#include <cuda/devices>
#include <cuda/std/mdspan>
#include <cuda_fp16.h>

#include <unistd.h>

#include <memory>
#include <random>
#include <type_traits>

namespace ipc {

// clang-format off
template <class T> inline constexpr element_type type_of{};
template <> inline constexpr element_type type_of<std::uint8_t> = element_type::u8;
template <> inline constexpr element_type type_of<std::uint32_t> = element_type::u32;
template <> inline constexpr element_type type_of<std::int32_t> = element_type::i32;
template <> inline constexpr element_type type_of<__half> = element_type::f16;
template <> inline constexpr element_type type_of<float> = element_type::f32;
template <> inline constexpr element_type type_of<double> = element_type::f64;
// clang-format on

template <class T>
using view = cuda::std::mdspan<T, cuda::std::dims<2>, cuda::std::layout_stride>;

template <class T>
view<T> make_view(T* first, const layout& shape) {
  const cuda::std::array<std::size_t, 2> strides{shape.pitch / sizeof(T), 1};
  return {first, {cuda::std::dims<2>{shape.rows, shape.columns}, strides}};
}

namespace detail {

inline void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, call};
  }
}

template <class Function>
Function* from_driver(const char* name) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, 13000, cudaEnableDefault), name);
  return reinterpret_cast<Function*>(function);
}

template <class T>
T attribute_of(const void* pointer, CUpointer_attribute which) {
  T value{};
  const CUresult status = from_driver<decltype(cuPointerGetAttribute)>("cuPointerGetAttribute")(
      static_cast<void*>(&value), which, reinterpret_cast<CUdeviceptr>(pointer));
  check(static_cast<cudaError_t>(status), "cuPointerGetAttribute");
  return value;
}

inline std::array<char, 16> uuid_of(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");
  return std::to_array(properties.uuid.bytes);
}

inline std::uint64_t this_process() {
  static const std::uint64_t random = std::random_device{}();
  return (random << 32U) | static_cast<std::uint32_t>(getpid());
}

// A handle is opened and closed on the current device. Afterwards the thread gets its context back,
// and not its device: one that had none is said to be on GPU 0, and choosing that makes one there.
class device_switch {
public:
  device_switch() = default;
  explicit device_switch(int ordinal)
      : ordinal_{ordinal}, get_{from_driver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent")},
        set_{from_driver<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent")} {}

  /// `work` returns a status, and must not throw.
  template <class Work>
  [[nodiscard]] cudaError_t around(const Work& work) const {
    CUcontext before = nullptr;
    get_(&before);
    const cudaError_t chosen = cudaSetDevice(ordinal_);
    const cudaError_t status = chosen == cudaSuccess ? work() : chosen;
    set_(before);
    return status;
  }

private:
  int ordinal_ = 0;
  decltype(&cuCtxGetCurrent) get_ = nullptr;
  decltype(&cuCtxSetCurrent) set_ = nullptr;
};

struct close_mapping {
  device_switch device;
  void operator()(void* base) const {
    static_cast<void>(device.around([base] { return cudaIpcCloseMemHandle(base); }));
  }
};

} // namespace detail

/// `first` is the slice's first element, anywhere in memory from cudaMalloc or cudaMallocPitch.
/// Finish writing before you send the result, and free the memory only after every import has
/// ended. An importer can reach all of the allocation, and all of any 2 MiB block that it lies in.
inline descriptor export_tensor(void* first, const layout& shape) {
  cudaPointerAttributes where{};
  detail::check(cudaPointerGetAttributes(&where, first), "cudaPointerGetAttributes");
  if (where.type != cudaMemoryTypeDevice) {
    const std::string kind = where.type == cudaMemoryTypeManaged ? "managed" : "host";
    throw error{kind + " memory has no classic IPC handle; use cudaMalloc"};
  }
  if (detail::attribute_of<int>(first, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE) == 0) {
    throw error{"pool and virtual memory have no classic IPC handle; use cudaMalloc"};
  }
  auto* base = detail::attribute_of<char*>(first, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
  descriptor tensor{.device_uuid = detail::uuid_of(where.device),
                    .offset = static_cast<std::uint64_t>(static_cast<char*>(first) - base),
                    .layout = shape,
                    .exporter = detail::this_process()};
  check_fits(tensor, detail::attribute_of<std::size_t>(first, CU_POINTER_ATTRIBUTE_RANGE_SIZE));
  cudaIpcMemHandle_t handle{};
  detail::check(cudaIpcGetMemHandle(&handle, base), "cudaIpcGetMemHandle");
  tensor.handle = std::to_array(handle.reserved);
  return tensor;
}

/// Another process's tensor, mapped while this lives. Let your kernels end before it does.
class imported_tensor {
public:
  explicit imported_tensor(const descriptor& tensor)
      : tensor_{tensor}, device_{find_device(tensor)} {
    if (tensor.exporter == detail::this_process()) {
      throw error{"a process cannot import its own tensor; use the original pointer"};
    }
    const detail::device_switch on_its_gpu{device_.get()};
    void* base = nullptr;
    const cudaError_t status = on_its_gpu.around([&] {
      return cudaIpcOpenMemHandle(&base, std::bit_cast<cudaIpcMemHandle_t>(tensor.handle),
                                  cudaIpcMemLazyEnablePeerAccess);
    });
    if (status == cudaErrorInvalidValue || status == cudaErrorInvalidResourceHandle) {
      cudaGetLastError(); // it is reported here, and must not be blamed on a later launch
      throw error{"the handle is stale: the exporter has gone, or has freed the memory"};
    }
    detail::check(status, "cudaIpcOpenMemHandle");
    mapping_ = {base, detail::close_mapping{on_its_gpu}};
    check_fits(tensor, detail::attribute_of<std::size_t>(base, CU_POINTER_ATTRIBUTE_RANGE_SIZE));
  }

  [[nodiscard]] cuda::device_ref device() const { return device_; }

  template <class T>
  [[nodiscard]] view<T> as() const& {
    if (type_of<std::remove_const_t<T>> != tensor_.layout.type) {
      throw error{"the tensor has another element type"};
    }
    void* first = static_cast<char*>(mapping_.get()) + tensor_.offset;
    return make_view(static_cast<T*>(first), tensor_.layout);
  }
  template <class T>
  void as() const&& = delete; // the view would outlive the mapping

private:
  static cuda::device_ref find_device(const descriptor& tensor) {
    for (const cuda::device_ref device : cuda::devices) {
      if (detail::uuid_of(device.get()) == tensor.device_uuid) {
        return device;
      }
    }
    throw error{"this process cannot see the tensor's GPU; compare CUDA_VISIBLE_DEVICES"};
  }

  descriptor tensor_;
  cuda::device_ref device_;
  std::unique_ptr<void, detail::close_mapping> mapping_;
};

} // namespace ipc
