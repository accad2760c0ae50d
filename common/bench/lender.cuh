// What a parent exports to the children that run its cases.
#pragma once

#include <bench/handles.cuh>

namespace bench {

inline constexpr std::size_t lent_bytes = 2U << 20U;

/// The first word of each allocation that is lent.
inline unsigned lent_word(const sample::context& run) {
  return run.pattern(0)(0);
}

class lender {
public:
  explicit lender(const sample::context& run) {
    const unsigned word = lent_word(run);
    if (has_exportable_pools(run)) {
      *pool_.put() = make_pool(run, cudaMemHandleTypePosixFileDescriptor).release();
      check(cudaMallocFromPoolAsync(pooled_.put(), lent_bytes, pool_.get(), cudaStreamLegacy));
      check(cudaMemcpy(pooled_.get(), &word, sizeof word, cudaMemcpyDefault));
      check(cudaMemPoolExportToShareableHandle(options.pool.put(), pool_.get(),
                                               cudaMemHandleTypePosixFileDescriptor, 0));
      check(cudaMemPoolExportPointer(&options.lent.pool_memory, pooled_.get()));
    }
    options.lent.has_ipc = has(run, CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED);
    if (options.lent.has_ipc) {
      check(cudaMalloc(plain_.put(), lent_bytes));
      check(cudaMemcpy(plain_.get(), &word, sizeof word, cudaMemcpyDefault));
      check(cudaIpcGetMemHandle(&options.lent.memory, plain_.get()));
    }
    check(cudaDeviceSynchronize()); // a copy from pageable memory may return before it has arrived
  }

  case_options options;

private:
  pool_owner pool_;
  device_memory pooled_;
  device_memory plain_;
};

inline device_memory import_lent_memory(const trial& on, const pool_owner& pool) {
  cudaMemPoolPtrExportData exported = on.lent.pool_memory;
  device_memory made;
  check(cudaMemPoolImportPointer(made.put(), pool.get(), &exported));
  return made;
}

inline pool_owner import_lent_pool(const trial& on) {
  need(on.lent_pool >= 0, "pools that export as a file descriptor");
  return import_pool(on.run, on.lent_pool);
}

inline auto open_lent_memory(const trial& on) {
  need(on.lent.has_ipc, "CUDA IPC");
  sample::owner<void*, cudaIpcCloseMemHandle> opened;
  check(cudaIpcOpenMemHandle(opened.put(), on.lent.memory, cudaIpcMemLazyEnablePeerAccess));
  return opened;
}

} // namespace bench
