#include "diagnosis.hpp"

#include <cuda/devices>
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <system_error>

namespace sample {
namespace {

struct advice {
  cudaError_t error;
  const char* code;
  const char* cause;
  const char* next;
};

// The driver and the runtime give these errors the same numbers.
constexpr std::array known_errors{
    advice{cudaErrorMemoryAllocation, "out_of_memory",
           "GPU memory, or host memory that can be pinned, ran out.",
           "Look for other users of the GPU in nvidia-smi, or pass a smaller --size."},
    advice{cudaErrorInitializationError, "init_failed",
           "The driver could not start. The nvidia_uvm module can fail while nvidia-smi works.",
           "Read dmesg. If it blames HMM, load nvidia_uvm with uvm_disable_hmm=1."},
    advice{cudaErrorStubLibrary, "stub_driver",
           "This is the CUDA Toolkit's stub library, which is only for linking, not a driver.",
           "Take the stub's folder off LD_LIBRARY_PATH and out of /etc/ld.so.conf.d."},
    advice{cudaErrorInsufficientDriver, "old_driver",
           "The driver is too old for the CUDA Toolkit that built this program.",
           "Upgrade the NVIDIA driver: CUDA 13 needs release 580 or newer."},
    advice{cudaErrorDevicesUnavailable, "device_busy",
           "The GPU is busy: its compute mode is exclusive or prohibited, or it is full.",
           "See the compute mode and the processes in nvidia-smi. IPC needs the default mode."},
    advice{cudaErrorInvalidDevice, "invalid_device",
           "A GPU was named that does not exist, or CUDA_VISIBLE_DEVICES names one twice.",
           "Compare CUDA_VISIBLE_DEVICES with nvidia-smi -L."},
    advice{cudaErrorNoKernelImageForDevice, "no_kernel_image",
           "This build has no code for this GPU. The machine is not at fault.",
           "Rebuild with -DCMAKE_CUDA_ARCHITECTURES=native, or add this GPU to that list."},
    advice{cudaErrorECCUncorrectable, "ecc_error", "The GPU's memory has an uncorrectable error.",
           "Take the GPU out of service and read nvidia-smi -q -d ECC."},
    advice{cudaErrorJitCompilerNotFound, "no_jit_compiler",
           "This build holds only PTX for this GPU, and the driver's PTX compiler is missing.",
           "Install libnvidia-ptxjitcompiler, or rebuild with -DCMAKE_CUDA_ARCHITECTURES=native."},
    advice{cudaErrorUnsupportedPtxVersion, "ptx_too_new",
           "This build holds only PTX for this GPU, from a toolkit that is newer than the driver.",
           "Rebuild with -DCMAKE_CUDA_ARCHITECTURES=native, or upgrade the driver."},
    advice{cudaErrorOperatingSystem, "os_refused",
           "The operating system refused a call that the driver made.",
           "Check the permissions of /dev/nvidia*, ulimit -a, and any sandbox around the process."},
    advice{cudaErrorSystemNotReady, "system_not_ready",
           "NVIDIA Fabric Manager is missing, stopped, or of another version than the driver.",
           "Run systemctl status nvidia-fabricmanager, and install the driver's version of it."},
    advice{
        cudaErrorSystemDriverMismatch, "driver_mismatch",
        "libcuda and the kernel module differ in version: an upgrade without a reboot, or an "
        "old compat library.",
        "Compare the library with /proc/driver/nvidia/version. Reboot, or remove the stale one."},
    advice{cudaErrorCompatNotSupportedOnDevice, "compat_unsupported",
           "A forward-compatibility libcuda was loaded, and this GPU does not support one.",
           "Take the compat folder off the library path, or upgrade the host's driver."},
    advice{cudaErrorUnknown, "unknown_error",
           "The driver gave no reason. At start-up, /dev/nvidia-uvm is often missing, or stale "
           "after a suspend.",
           "Read dmesg for Xid lines. Run nvidia-modprobe -c 0 -u, or reload nvidia_uvm."},
};

constexpr advice other_errors{
    cudaSuccess, "cuda_error", "The driver or the GPU failed, or the program misused CUDA.",
    "Read dmesg for Xid lines. If there are none, run this program under compute-sanitizer."};

std::string cuda_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

verdict diagnose_load(const std::string& error) {
  if (error.starts_with("libcuda.so.1: cannot open shared object file: No such file")) {
    return {status::skip, "no_driver",
            fmt::format("no NVIDIA driver library was found ({})", error),
            "The NVIDIA driver is not installed, or this container was started without a GPU.",
            "Install the driver (release 580 or newer), or start the container with --gpus all."};
  }
  return {status::error, "broken_driver",
          fmt::format("the NVIDIA driver library cannot be used ({})", error),
          "libcuda.so.1 is damaged, unreadable or made for another system.",
          "Find it with ldconfig -p and LD_LIBRARY_PATH, then reinstall the driver."};
}

verdict diagnose_no_device(const driver_facts& driver) {
  if (driver.visible_devices) {
    return {
        status::skip, "hidden_gpus",
        fmt::format("no GPU is visible with CUDA_VISIBLE_DEVICES={:?}", *driver.visible_devices),
        "That variable hides every GPU that it does not name.",
        "Unset CUDA_VISIBLE_DEVICES, or set it to a GPU that nvidia-smi -L lists."};
  }
  return {status::skip, "no_gpu", fmt::format("no GPU was found by the driver {}", driver.path),
          "There is no NVIDIA GPU, its kernel module is not loaded, or the container has none.",
          "Check nvidia-smi -L, lsmod and the permissions of /dev/nvidia*."};
}

} // namespace

driver_facts probe_driver() {
  driver_facts facts;
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    facts.visible_devices = visible;
  }
  // Never closed: the runtime and CCCL go on to use it.
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  void* get_version = library == nullptr ? nullptr : dlsym(library, "cuDriverGetVersion");
  void* init = get_version == nullptr ? nullptr : dlsym(library, "cuInit");
  if (init == nullptr) {
    facts.load_error = dlerror();
    return facts;
  }
  Dl_info where{};
  facts.path = dladdr(get_version, &where) != 0 ? where.dli_fname : "libcuda.so.1";

  reinterpret_cast<int (*)(int*)>(get_version)(&facts.version); // stays 0 on failure
  facts.init_error = reinterpret_cast<int (*)(unsigned)>(init)(0);
  if (void* count = dlsym(library, "cuDeviceGetCount"); count != nullptr && facts.init_error == 0) {
    facts.init_error = reinterpret_cast<int (*)(int*)>(count)(&facts.device_count);
  }
  return facts;
}

std::optional<verdict> diagnose(const driver_facts& driver) {
  if (!driver.load_error.empty()) {
    return diagnose_load(driver.load_error);
  }
  if (driver.init_error == cudaErrorStubLibrary) {
    return explain_cuda_error(driver.init_error,
                              fmt::format("{} is a stub: cuInit returned 34", driver.path));
  }
  // Any driver of the toolkit's major version will do.
  constexpr int needed = CUDART_VERSION / 1000 * 1000;
  if (driver.version > 0 && driver.version < needed) {
    return explain_cuda_error(cudaErrorInsufficientDriver,
                              fmt::format("the driver is too old: {} supports CUDA {}, and this "
                                          "program needs {}",
                                          driver.path, cuda_version(driver.version),
                                          cuda_version(needed)));
  }
  if (driver.init_error != cudaSuccess && driver.init_error != cudaErrorNoDevice) {
    return explain_cuda_error(
        driver.init_error,
        fmt::format("the driver {} failed to start with error {} ({})", driver.path,
                    driver.init_error,
                    cudaGetErrorName(static_cast<cudaError_t>(driver.init_error))));
  }
  if (driver.device_count == 0) {
    return diagnose_no_device(driver);
  }
  return std::nullopt;
}

verdict explain_cuda_error(int error, const std::string& evidence) {
  const auto* known = std::ranges::find(known_errors, error, &advice::error);
  const advice& found = known == known_errors.end() ? other_errors : *known;
  return {status::error, found.code, evidence, found.cause, found.next};
}

verdict explain(const std::exception_ptr& thrown) {
  std::string what = "the program was terminated";
  try {
    if (thrown) {
      std::rethrow_exception(thrown);
    }
  } catch (const failure& problem) {
    return problem.verdict();
  } catch (const cuda::cuda_error& problem) {
    return explain_cuda_error(problem.status(), problem.what());
  } catch (const std::bad_alloc&) {
    return {status::error, "out_of_memory", "a host allocation failed",
            "Host memory, or this process's limit on it, ran out.",
            "Check free -h and ulimit -v, or pass a smaller --size."};
  } catch (const std::system_error& problem) {
    return {status::error, "os_error", problem.what(), "The operating system refused a call.",
            "Check ulimit -a, and any sandbox around the process."};
  } catch (const std::exception& problem) {
    what = problem.what();
  } catch (...) {
    what = "something that is not a std::exception was thrown";
  }
  return {status::error, "bug", what, "This is a bug in the sample.",
          "Report it, with this output."};
}

} // namespace sample
