// FAULT_PRETEND makes the GPU pass for another kind. docs/faults.md lists them.
#include "hook.hpp"
#include "pretend.hpp"

namespace fault {
namespace {

constexpr auto attribute = [](auto next, int* value, CUdevice_attribute which, CUdevice device) {
  const CUresult status = next(value, which, device);
  if ((which == CU_DEVICE_ATTRIBUTE_INTEGRATED && pretends("integrated")) ||
      (which == CU_DEVICE_ATTRIBUTE_MPS_ENABLED && pretends("mps"))) {
    *value = 1;
  } else if (which == CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED && pretends("no_pools")) {
    *value = 0;
  } else if (which == CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO &&
             pretends("slow_fp64")) {
    *value = 64;
  }
  return status;
};

constexpr auto memory = [](auto next, std::size_t* free, std::size_t* total) {
  const CUresult status = next(free, total);
  if (status == CUDA_SUCCESS && free != nullptr && pretends("crowded")) {
    *free += *free / 2;
  }
  return status;
};

constexpr auto cluster = [](auto next, int* blocks, CUfunction kernel,
                            const CUlaunchConfig* config) {
  const CUresult status = next(blocks, kernel, config);
  if (status == CUDA_SUCCESS && pretends("small_clusters")) {
    *blocks = 4;
  }
  return status;
};

constexpr auto elapsed = [](auto next, float* milliseconds, CUevent start, CUevent end) {
  const CUresult status = next(milliseconds, start, end);
  if (status == CUDA_SUCCESS && pretends("negative_times")) {
    *milliseconds = -*milliseconds;
  }
  return status;
};

} // namespace
} // namespace fault

FAULT_ENROL(faults, attribute_tag, "cuDeviceGetAttribute", cuDeviceGetAttribute, 2000, INT_MAX,
            fault::attribute)
FAULT_ENROL(faults, memory_tag, "cuMemGetInfo", cuMemGetInfo, 3020, INT_MAX, fault::memory)
FAULT_ENROL(faults, cluster_tag, "cuOccupancyMaxPotentialClusterSize",
            cuOccupancyMaxPotentialClusterSize, 11070, INT_MAX, fault::cluster)
FAULT_ENROL(faults, elapsed_tag, "cuEventElapsedTime", cuEventElapsedTime, 2000, INT_MAX,
            fault::elapsed)
