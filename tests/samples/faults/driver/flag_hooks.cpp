// Order that goes through a value in memory or a semaphore, where others use an event.
#include "hook.hpp"
#include "injector.hpp"

#include <span>
#include <vector>

namespace fault {
namespace {

const void* as_event(CUdeviceptr address) {
  return reinterpret_cast<const void*>(address); // NOLINT(performance-no-int-to-ptr)
}

template <kind Type>
constexpr auto value = [](auto next, CUstream stream, CUdeviceptr address, auto... rest) {
  // NOLINTNEXTLINE(modernize-avoid-c-style-cast): it takes the template argument for a cast
  return intercept({Type, next.name, stream, as_event(address)},
                   [&] { return next(stream, address, rest...); });
};

template <kind Type>
constexpr auto semaphore = [](auto next, const CUexternalSemaphore* all, const auto* values,
                              unsigned count, CUstream stream) {
  // NOLINTNEXTLINE(modernize-avoid-c-style-cast): it takes the template argument for a cast
  return intercept({Type, next.name, stream, count == 0 ? nullptr : *all},
                   [&] { return next(all, values, count, stream); });
};

// Each wait and each write of a batch is an operation.
constexpr auto batch = [](auto next, CUstream stream, unsigned count,
                          CUstreamBatchMemOpParams* steps, unsigned flags) {
  std::vector<CUstreamBatchMemOpParams> kept;
  std::size_t position = 0;
  for (const CUstreamBatchMemOpParams& step : std::span{steps, count}) {
    const bool waits = step.operation == CU_STREAM_MEM_OP_WAIT_VALUE_32 ||
                       step.operation == CU_STREAM_MEM_OP_WAIT_VALUE_64;
    const bool writes = step.operation == CU_STREAM_MEM_OP_WRITE_VALUE_32 ||
                        step.operation == CU_STREAM_MEM_OP_WRITE_VALUE_64;
    action what = action::none;
    if (waits || writes) {
      what =
          begin({waits ? kind::wait : kind::signal, next.name, stream,
                 as_event(waits ? step.waitValue.address : step.writeValue.address), ++position});
    }
    if (what == action::error) {
      return injected_error();
    }
    if (what != action::drop) {
      kept.push_back(step);
    }
  }
  return kept.empty() && count > 0
             ? CUDA_SUCCESS
             : next(stream, static_cast<unsigned>(kept.size()), kept.data(), flags);
};

} // namespace
} // namespace fault

using fault::kind;

FAULT_HOOK(cuStreamWriteValue32, 11070, fault::value<kind::signal>)
FAULT_HOOK(cuStreamWriteValue64, 11070, fault::value<kind::signal>)
FAULT_HOOK(cuStreamWaitValue32, 11070, fault::value<kind::wait>)
FAULT_HOOK(cuStreamWaitValue64, 11070, fault::value<kind::wait>)
FAULT_HOOK(cuStreamBatchMemOp, 11070, fault::batch)
FAULT_HOOK(cuSignalExternalSemaphoresAsync, 10000, fault::semaphore<kind::signal>)
FAULT_HOOK(cuWaitExternalSemaphoresAsync, 10000, fault::semaphore<kind::wait>)
