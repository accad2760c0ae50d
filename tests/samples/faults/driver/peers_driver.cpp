// The simulated peers, as CCCL sees them through the driver API.
#include "peers.hpp"

#include "hook.hpp"
#include "injector.hpp"

#include <algorithm>
#include <cstdlib>

#include <span>
#include <stdexcept>
#include <vector>

namespace fault {
namespace {

const char* topology() {
  static const char* const text = std::getenv("FAULT_PEERS");
  return text;
}

// Plain data, because CCCL still pushes contexts after a thread's destructors have run.
thread_local std::array<int, 32> device_stack{};
thread_local std::size_t stack_top = 0;

std::atomic<bool> has_refused = false;
std::atomic<CUcontext> real_context = nullptr;

// GPU 1's context is a token that never reaches the driver.
CUcontext context_of(int device) {
  static int token = 0;
  return device == 1 ? reinterpret_cast<CUcontext>(&token) : real_context.load();
}

constexpr auto count_devices = [](auto next, int* count) {
  const CUresult status = next(count);
  *count = status == CUDA_SUCCESS && *count > 0 ? 2 : 0;
  return status;
};

constexpr auto get_device = [](auto /*next*/, CUdevice* device, int ordinal) {
  *device = ordinal;
  return ordinal == 0 || ordinal == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
};

constexpr auto ask_real_device = [](auto next, auto answer, auto question, CUdevice /*device*/) {
  return next(answer, question, 0);
};

constexpr auto can_access = [](auto /*next*/, int* answer, CUdevice from, CUdevice to) {
  *answer = the_ledger().can_access(from, to) ? 1 : 0;
  return CUDA_SUCCESS;
};

constexpr auto retain = [](auto next, CUcontext* context, CUdevice device) {
  const CUresult status = next(context, 0);
  if (status == CUDA_SUCCESS) {
    real_context = *context;
    *context = context_of(device);
  }
  return status;
};

constexpr auto release = [](auto next, CUdevice /*device*/) { return next(0); };

constexpr auto push = [](auto next, CUcontext context) {
  const bool second = context == context_of(1);
  device_stack.at(++stack_top) = second ? 1 : 0;
  return next(second ? context_of(0) : context);
};

constexpr auto pop = [](auto next, CUcontext* context) {
  --stack_top;
  return next(context);
};

constexpr auto create = [](auto next, auto* handle, auto... options) {
  const CUresult status = next(handle, options...);
  if (status == CUDA_SUCCESS) {
    the_ledger().adopt(*handle, current_device());
  }
  return status;
};

constexpr auto stream_context = [](auto next, CUstream stream, CUcontext* context, auto... green) {
  const CUresult status = next(stream, context, green...);
  if (the_ledger().owner_of(stream) == 1) {
    *context = context_of(1);
  }
  return status;
};

constexpr auto stream_device = [](auto /*next*/, CUstream stream, CUdevice* device) {
  *device = the_ledger().owner_of(stream);
  return CUDA_SUCCESS;
};

constexpr auto record = [](auto next, CUevent event, CUstream stream) {
  return the_ledger().owner_of(event) == the_ledger().owner_of(stream)
             ? next(event, stream)
             : refuse(CUDA_ERROR_INVALID_HANDLE, "an event was recorded on another GPU's stream");
};

constexpr auto elapsed = [](auto next, float* milliseconds, CUevent start, CUevent stop) {
  return the_ledger().owner_of(start) == the_ledger().owner_of(stop)
             ? next(milliseconds, start, stop)
             : refuse(CUDA_ERROR_INVALID_HANDLE, "the events of two GPUs were subtracted");
};

constexpr auto create_pool = [](auto next, CUmemoryPool* pool, const CUmemPoolProps* wanted) {
  if (wanted->location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
    give_up("only device pools are simulated");
  }
  CUmemPoolProps on_real_device = *wanted;
  on_real_device.location.id = 0;
  const CUresult status = next(pool, &on_real_device);
  if (status == CUDA_SUCCESS) {
    the_ledger().adopt(*pool, wanted->location.id);
  }
  return status;
};

// A later pool may get its handle, and inherit the grant. After an error the process ends anyway.
constexpr auto destroy_pool = [](auto next, CUmemoryPool pool) {
  const char* faults = std::getenv("FAULT");
  if ((faults == nullptr || *faults == 0) && !has_refused &&
      the_ledger().has_access(1 - the_ledger().owner_of(pool), pool)) {
    give_up("a pool was destroyed while a peer still had access to it");
  }
  return next(pool);
};

constexpr auto set_pool_access = [](auto next, CUmemoryPool pool, const CUmemAccessDesc* wanted,
                                    std::size_t count) {
  // This changes nothing in the driver, but lets a fault meet the call.
  const CUmemAccessDesc owner{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  const CUresult status = next(pool, &owner, 1);
  if (status != CUDA_SUCCESS || last_action() == action::drop) {
    return status;
  }
  const int home = the_ledger().owner_of(pool);
  for (const CUmemAccessDesc& access : std::span{wanted, count}) {
    const int from = access.location.id;
    if (from != home && !the_ledger().can_access(from, home)) {
      return refuse(CUDA_ERROR_INVALID_DEVICE, "a pool was opened to a GPU that is not a peer");
    }
    the_ledger().set_access(from, pool, access.flags != CU_MEM_ACCESS_FLAGS_PROT_NONE);
  }
  return status;
};

constexpr auto get_pool_access = [](auto /*next*/, CUmemAccess_flags* flags, CUmemoryPool pool,
                                    CUmemLocation* from) {
  const bool open =
      from->id == the_ledger().owner_of(pool) || the_ledger().has_access(from->id, pool);
  *flags = open ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE;
  return CUDA_SUCCESS;
};

constexpr auto allocate = [](auto next, CUdeviceptr* address, std::size_t bytes, CUmemoryPool pool,
                             CUstream stream) {
  const CUresult status = next(address, bytes, pool, stream);
  if (status == CUDA_SUCCESS) {
    place(*address, bytes, the_ledger().owner_of(pool), pool);
  }
  return status;
};

constexpr auto deallocate = [](auto next, CUdeviceptr address, CUstream stream) {
  the_ledger().free(address);
  return next(address, stream);
};

CUresult refuse_access() {
  return refuse(CUDA_ERROR_ILLEGAL_ADDRESS, "a GPU used a peer's memory that was never granted");
}

bool may_copy(CUstream stream, CUdeviceptr to, CUdeviceptr from) {
  const int device = the_ledger().owner_of(stream);
  return the_ledger().may_use(device, to, true) && the_ledger().may_use(device, from, true);
}

constexpr auto copy = [](auto next, CUdeviceptr to, CUdeviceptr from, std::size_t bytes,
                         CUstream stream) {
  return may_copy(stream, to, from) ? next(to, from, bytes, stream) : refuse_access();
};

constexpr auto copy_batch = [](auto next, CUdeviceptr* to, CUdeviceptr* from, std::size_t* sizes,
                               std::size_t count, auto* attributes, std::size_t* starts,
                               std::size_t attribute_count, CUstream stream) {
  for (std::size_t piece = 0; piece < count; ++piece) {
    if (!may_copy(stream, to[piece], from[piece])) {
      return refuse_access();
    }
  }
  return next(to, from, sizes, count, attributes, starts, attribute_count, stream);
};

constexpr auto fill = [](auto next, CUdeviceptr to, auto value, std::size_t count,
                         CUstream stream) {
  return the_ledger().may_use(the_ledger().owner_of(stream), to) ? next(to, value, count, stream)
                                                                 : refuse_access();
};

// Any aligned word of an argument that points into an allocation counts as a use of it.
constexpr auto launch = [](auto next, const CUlaunchConfig* config, CUfunction kernel,
                           void** arguments, void** extra) {
  const int device = the_ledger().owner_of(config->hStream);
  std::size_t offset = 0;
  std::size_t size = 0;
  for (std::size_t index = 0;
       FAULT_REAL(cuFuncGetParamInfo)(kernel, index, &offset, &size) == CUDA_SUCCESS; ++index) {
    std::vector<std::uintptr_t> words(size / sizeof(std::uintptr_t));
    std::copy_n(static_cast<const char*>(arguments[index]), std::span{words}.size_bytes(),
                reinterpret_cast<char*>(words.data()));
    for (const std::uintptr_t word : words) {
      if (!the_ledger().may_use(device, word)) {
        return refuse_access();
      }
    }
  }
  return next(config, kernel, arguments, extra);
};

} // namespace

bool peers_are_simulated() {
  return topology() != nullptr;
}

ledger& the_ledger() try {
  static auto* const instance =
      new ledger{topology()}; // never destroyed, like the injector's state
  return *instance;
} catch (const std::invalid_argument& problem) {
  give_up(std::string{"FAULT_PEERS: "} + problem.what());
}

int& current_device() {
  return device_stack.at(stack_top);
}

void place(CUdeviceptr address, std::size_t bytes, int device, CUmemoryPool pool) {
  const int actual = last_action() == action::misplace ? 1 - device : device;
  the_ledger().allocate(address, {bytes, actual, pool});
  say(placed_line(actual));
}

CUresult refuse(CUresult status, const char* why) {
  has_refused = true;
  say(std::string{prefix} + "refused: " + why + '\n');
  return status;
}

} // namespace fault

PEER_HOOK(cuDeviceGetCount, 2000, fault::count_devices)
PEER_HOOK(cuDeviceGet, 2000, fault::get_device)
PEER_HOOK(cuDeviceGetAttribute, 2000, fault::ask_real_device)
PEER_HOOK(cuDeviceGetName, 2000, fault::ask_real_device)
PEER_HOOK(cuDeviceCanAccessPeer, 4000, fault::can_access)
PEER_HOOK(cuDevicePrimaryCtxRetain, 7000, fault::retain)
PEER_HOOK(cuDevicePrimaryCtxRelease, 11000, fault::release)
PEER_HOOK(cuCtxPushCurrent, 4000, fault::push)
PEER_HOOK(cuCtxPopCurrent, 4000, fault::pop)
PEER_HOOK(cuStreamCreateWithPriority, 5050, fault::create)
FAULT_ENROL(peers, context_tag, "cuStreamGetCtx", cuStreamGetCtx, 9020, 12050,
            fault::stream_context)
FAULT_ENROL(peers, context_v2_tag, "cuStreamGetCtx", cuStreamGetCtx_v2, 12050, INT_MAX,
            fault::stream_context)
PEER_HOOK(cuStreamGetDevice, 12080, fault::stream_device)
PEER_HOOK(cuEventCreate, 2000, fault::create)
PEER_HOOK(cuEventRecord, 2000, fault::record)
PEER_HOOK(cuEventElapsedTime, 2000, fault::elapsed)
PEER_HOOK(cuMemPoolCreate, 11020, fault::create_pool)
PEER_HOOK(cuMemPoolDestroy, 11020, fault::destroy_pool)
PEER_HOOK(cuMemPoolSetAccess, 11020, fault::set_pool_access)
PEER_HOOK(cuMemPoolGetAccess, 11020, fault::get_pool_access)
PEER_HOOK(cuMemAllocFromPoolAsync, 11020, fault::allocate)
PEER_HOOK(cuMemFreeAsync, 11020, fault::deallocate)
PEER_HOOK(cuMemcpyAsync, 4000, fault::copy)
PEER_HOOK(cuMemcpyBatchAsync, 13000, fault::copy_batch)
PEER_HOOK(cuMemsetD8Async, 3020, fault::fill)
PEER_HOOK(cuMemsetD16Async, 3020, fault::fill)
PEER_HOOK(cuMemsetD32Async, 3020, fault::fill)
PEER_HOOK(cuLaunchKernelEx, 11060, fault::launch)
