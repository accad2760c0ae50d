// Both sides of DLPack, for matrices of floats. It needs only CCCL and DLPack's header.
#pragma once

// First, or g++ does not report that it is missing: CCCL has already looked for it.
#include <dlpack/dlpack.h>

#include <cuda/buffer>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <array>
#include <memory>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status)};
  }
}

// A consumer may keep a tensor for as long as it likes, so each tensor keeps this alive.
struct home {
  explicit home(cuda::device_ref gpu) : pool{gpu}, stream{gpu} {}
  cuda::device_memory_pool pool;
  cuda::stream stream;
};

struct call_deleter {
  void operator()(DLManagedTensorVersioned* tensor) const {
    if (tensor->deleter != nullptr) {
      tensor->deleter(tensor);
    }
  }
};
using tensor_ptr = std::unique_ptr<DLManagedTensorVersioned, call_deleter>;

struct gift {
  std::shared_ptr<home> owner;
  cuda::device_buffer<float> buffer;
  std::array<std::int64_t, 2> shape, strides;
  DLManagedTensorVersioned tensor{};

  // Any thread may call it, while kernels that use the memory are still queued in any stream.
  static void take_back(DLManagedTensorVersioned* tensor) {
    int before = 0;
    cudaGetDevice(&before);
    if (cudaSetDevice(tensor->dl_tensor.device.device_id) == cudaSuccess &&
        cudaDeviceSynchronize() == cudaSuccess) { // otherwise a leak is the safer of the two
      delete static_cast<gift*>(tensor->manager_ctx);
    }
    cudaSetDevice(before);
  }
};

// The buffer must be from `owner`, and hold `rows` x `columns` by rows.
inline tensor_ptr give(std::shared_ptr<home> owner, cuda::device_buffer<float> buffer,
                       std::int64_t rows, std::int64_t columns) {
  const int gpu = owner->stream.device().get();
  auto* kept = new gift{std::move(owner), std::move(buffer), {rows, columns}, {columns, 1}};
  kept->tensor = {.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
                  .manager_ctx = kept,
                  .deleter = gift::take_back,
                  .flags = 0,
                  .dl_tensor = {.data = kept->buffer.data(),
                                .device = {kDLCUDA, gpu},
                                .ndim = 2,
                                .dtype = {kDLFloat, 32, 1},
                                .shape = kept->shape.data(),
                                .strides = kept->strides.data(),
                                .byte_offset = 0}};
  return tensor_ptr{&kept->tensor};
}

// DLPack carries no stream. The consumer names its own, and the producer makes that one wait.
inline void hand_over(const home& from, cudaStream_t consumer) {
  check(cudaStreamWaitEvent(consumer, from.stream.record_event().get()));
}

// Its strides count elements. They may be 0, or negative.
struct view {
  const float* data;
  std::int64_t rows, columns, row_stride, column_stride;
};

inline view view_of(const DLManagedTensorVersioned& managed, cuda::device_ref gpu) {
  const DLTensor& tensor = managed.dl_tensor;
  if (managed.version.major != DLPACK_MAJOR_VERSION) { // then no other field may be read
    throw std::invalid_argument{"the tensor is from another major version of DLPack"};
  }
  if (tensor.device.device_type != kDLCUDA || tensor.device.device_id != gpu.get()) {
    throw std::invalid_argument{"the tensor is not on this GPU"};
  }
  if (tensor.ndim != 2 || tensor.dtype.code != kDLFloat || tensor.dtype.bits != 32 ||
      tensor.dtype.lanes != 1) {
    throw std::invalid_argument{"the tensor is not a matrix of floats"};
  }
  const void* first = static_cast<const char*>(tensor.data) + tensor.byte_offset;
  return {static_cast<const float*>(first), tensor.shape[0], tensor.shape[1],
          tensor.strides != nullptr ? tensor.strides[0] : tensor.shape[1],
          tensor.strides != nullptr ? tensor.strides[1] : 1};
}

static __global__ void twice(view in, cuda::std::span<float> out) {
  for (auto i = cuda::gpu_thread.rank_as<std::int64_t>(cuda::grid); i < in.rows * in.columns;
       i += cuda::gpu_thread.count_as<std::int64_t>(cuda::grid)) {
    out[i] = 2 * in.data[(i / in.columns * in.row_stride) + (i % in.columns * in.column_stride)];
  }
}

// Queues the work in our stream. Keep `theirs` until that is done.
inline tensor_ptr doubled(const std::shared_ptr<home>& ours,
                          const DLManagedTensorVersioned& theirs) {
  const view in = view_of(theirs, ours->stream.device());
  auto out = cuda::make_buffer<float>(ours->stream, ours->pool.as_ref(), in.rows * in.columns,
                                      cuda::no_init);
  cuda::launch(ours->stream, cuda::make_config(cuda::grid_dims(1024), cuda::block_dims<256>()),
               twice, in, out);
  return give(ours, std::move(out), in.rows, in.columns);
}
