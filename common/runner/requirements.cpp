#include <runner/requirements.hpp>

#include <core/code.hpp>
#include <core/driver.hpp>
#include <core/format.hpp>
#include <sample/context.hpp>

#include <cuda.h>

#include <dlfcn.h>

#include <string>

namespace runner {
namespace {

// The driver is asked, because the runtime has no attribute for some of these. A question that
// fails is an error: a broken driver must not pass for a GPU that lacks a feature.
template <class Function, class... Args>
int ask_driver(const char* function, Args... args) {
  int answer = 0;
  if (const int error = core::call_driver<Function>(function, &answer, args...);
      error != CUDA_SUCCESS) {
    throw core::failure{core::verdict_of(core::code::of_cuda_error(error),
                                         core::format("{} failed with error {}", function, error))};
  }
  return answer;
}

int gpu_count() {
  return ask_driver<decltype(cuDeviceGetCount)>("cuDeviceGetCount");
}

CUdevice gpu_at(int ordinal) {
  return ask_driver<decltype(cuDeviceGet)>("cuDeviceGet", ordinal);
}

int whole_gpu_count() {
  int whole = 0;
  for (int ordinal = 0; ordinal < gpu_count(); ++ordinal) {
    whole += is_mig_instance(ordinal) ? 0 : 1;
  }
  return whole;
}

bool any_gpu_has_a_peer() {
  const int count = gpu_count();
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < count; ++to) {
      if (from != to && !is_mig_instance(from) && !is_mig_instance(to) &&
          ask_driver<decltype(cuDeviceCanAccessPeer)>("cuDeviceCanAccessPeer", gpu_at(from),
                                                      gpu_at(to)) != 0) {
        return true;
      }
    }
  }
  return false;
}

// It follows "found".
std::string found_instead(capability wanted, const std::string& gpu_name) {
  switch (wanted) {
  case capability::two_gpus:
    return gpu_count() == 1 ? "one" : "MIG instances, which are not paired";
  case capability::peer_access:
    return "none";
  case capability::shared_gpu:
    return "an exclusive compute mode";
  case capability::ptx_compiler:
    return core::disabled_jit();
  case capability::event_times:
    return "confidential computing";
  case capability::no_mps:
    return "MPS";
  default:
    return core::format("that {} lacks it", gpu_name);
  }
}

bool gpu_has(capability wanted, int ordinal) {
  const auto attribute = [ordinal](CUdevice_attribute which) {
    return ask_driver<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute", which,
                                                      gpu_at(ordinal));
  };
  // A vGPU with no pools may still report each kind of them.
  const auto pools = [&] { return attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) != 0; };
  switch (wanted) {
  case capability::memory_pools:
    return pools();
  case capability::pinned_pools:
    return pools() && attribute(CU_DEVICE_ATTRIBUTE_HOST_MEMORY_POOLS_SUPPORTED) != 0;
  case capability::numa_pools:
    return pools() && attribute(CU_DEVICE_ATTRIBUTE_HOST_NUMA_MEMORY_POOLS_SUPPORTED) != 0;
  case capability::exportable_pools:
    return pools() && (attribute(CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES) &
                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR) != 0;
  case capability::managed_on_demand:
    return attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0;
  case capability::host_register:
    return attribute(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED) != 0;
  case capability::host_mapping:
    return attribute(CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY) != 0;
  case capability::unified_addressing:
    return attribute(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) != 0;
  case capability::virtual_memory:
    return attribute(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) != 0;
  case capability::exportable_memory:
    return attribute(CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED) != 0;
  case capability::ipc:
    return attribute(CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED) != 0;
  case capability::shared_gpu:
    return attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_DEFAULT;
  case capability::stream_priorities:
    return attribute(CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED) != 0;
  case capability::two_gpus:
    return whole_gpu_count() >= 2;
  case capability::peer_access:
    return any_gpu_has_a_peer();
  case capability::ptx_compiler: // every driver has one, so that its absence is an error
    return core::disabled_jit().empty();
  case capability::event_times: // under confidential computing they can even be negative
    return !is_confidential();
  case capability::no_mps:
    return attribute(CU_DEVICE_ATTRIBUTE_MPS_ENABLED) == 0;
  }
  return false;
}

} // namespace

// CUDA has no attribute for it, so NVML is asked. The fields are those of its header.
bool is_confidential() {
  struct state {
    unsigned environment, feature, tools_mode;
  };
  void* nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  if (nvml == nullptr) {
    return false;
  }
  const auto start = reinterpret_cast<int (*)()>(dlsym(nvml, "nvmlInit_v2"));
  const auto ask = reinterpret_cast<int (*)(state*)>(dlsym(nvml, "nvmlSystemGetConfComputeState"));
  state found{};
  return start != nullptr && ask != nullptr && start() == 0 && ask(&found) == 0 &&
         found.feature != 0;
}

bool is_mig_instance(int ordinal) {
  return core::read_uuids(gpu_at(ordinal)).is_instance();
}

void check_architecture(int ordinal, const identity& who) {
  CUdevice device = 0;
  const auto ask = [&](CUdevice_attribute which) {
    int value = 0;
    const bool told =
        core::call_driver<decltype(cuDeviceGet)>("cuDeviceGet", &device, ordinal) == CUDA_SUCCESS &&
        core::call_driver<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute", &value, which,
                                                          device) == CUDA_SUCCESS;
    return told ? value : 0;
  };
  const int found = who.architecture == 0
                        ? 0
                        : (10 * ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
                              ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  if (0 < found && found < who.architecture) {
    throw core::failure{core::verdict_of(
        "unsupported", core::format("needs sm_{} or later; found sm_{}", who.architecture, found))};
  }
}

void check_requirements(session& run) {
  const identity& who = run.who;
  for (const auto& [wanted, words] : who.requirements) {
    const int first = who.every_gpu ? 0 : run.device;
    const int end = who.every_gpu ? gpu_count() : first + 1;
    for (int ordinal = first; ordinal < end; ++ordinal) {
      const std::string name = who.every_gpu ? core::format("GPU {}", ordinal) : run.started().name;
      sample::context{run}.require(gpu_has(wanted, ordinal), words, found_instead(wanted, name));
    }
  }
}

} // namespace runner
