#include <core/driver.hpp>

#include <core/code.hpp>
#include <core/text.hpp>

#include <cuda.h>

#include <dlfcn.h>

#include <cstdlib>

namespace core {
namespace {

verdict diagnose_load(const std::string& error) {
  if (error.starts_with("libcuda.so.1: cannot open shared object file: No such file")) {
    return verdict_of("no_driver", core::format("no NVIDIA driver library was found ({})", error));
  }
  return verdict_of("broken_driver",
                    core::format("the NVIDIA driver library cannot be used ({})", error));
}

verdict diagnose_no_device(const driver_facts& driver) {
  // A list that starts with GPU 0, as a scheduler's does, would show one if there were any.
  if (driver.visible_devices && !(*driver.visible_devices + ',').starts_with("0,")) {
    return verdict_of(
        "hidden_gpus",
        core::format("no GPU is visible with CUDA_VISIBLE_DEVICES={:?}", *driver.visible_devices));
  }
  return verdict_of("no_gpu", core::format("no GPU was found by the driver {}", driver.path));
}

std::string first_that_is_on(std::initializer_list<const char*> variables) {
  for (const char* name : variables) {
    if (const char* value = std::getenv(name); value != nullptr && std::string_view{value} == "1") {
      return core::format("{}=1", name);
    }
  }
  return "";
}

} // namespace

void* driver_symbol(const char* name) {
  // Never closed: the runtime and CCCL go on to use it.
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  return library == nullptr ? nullptr : dlsym(library, name);
}

driver_facts probe_driver() {
  driver_facts facts;
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    facts.visible_devices = visible;
  }
  const void* get_version = driver_symbol("cuDriverGetVersion");
  if (get_version == nullptr || driver_symbol("cuInit") == nullptr) {
    facts.load_error = dlerror();
    return facts;
  }
  Dl_info where{};
  facts.path = dladdr(get_version, &where) != 0 ? where.dli_fname : "libcuda.so.1";

  call_driver<decltype(cuDriverGetVersion)>("cuDriverGetVersion", &facts.version); // or it stays 0
  facts.init_error = call_driver<decltype(cuInit)>("cuInit", 0U);
  if (facts.init_error == CUDA_SUCCESS) {
    facts.init_error =
        call_driver<decltype(cuDeviceGetCount)>("cuDeviceGetCount", &facts.device_count);
  }
  const char* name = nullptr;
  call_driver<decltype(cuGetErrorName)>("cuGetErrorName", static_cast<CUresult>(facts.init_error),
                                        &name);
  facts.init_error_name = name == nullptr ? "which it has no name for" : name;
  return facts;
}

gpu_uuids read_uuids(int device) {
  const auto ask = [device](const char* function) {
    CUuuid uuid{};
    const bool known =
        call_driver<decltype(cuDeviceGetUuid)>(function, &uuid, device) == CUDA_SUCCESS;
    return known ? uuid_text(uuid.bytes) : "";
  };
  return {ask("cuDeviceGetUuid_v2"), ask("cuDeviceGetUuid")};
}

std::string forced_jit() {
  return first_that_is_on({"CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT"});
}

std::string disabled_jit() {
  return first_that_is_on({"CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT"});
}

std::optional<verdict> diagnose(const driver_facts& driver) {
  if (!driver.load_error.empty()) {
    return diagnose_load(driver.load_error);
  }
  if (driver.init_error == CUDA_ERROR_STUB_LIBRARY) {
    return verdict_of("stub_driver", core::format("{} is a stub: cuInit returned 34", driver.path));
  }
  // Any driver of the toolkit's major version will do.
  constexpr int needed = CUDA_VERSION / 1000 * 1000;
  if (driver.version > 0 && driver.version < needed) {
    return verdict_of(
        "old_driver",
        core::format("the driver is too old: {} supports CUDA {}, and this program needs {}",
                     driver.path, cuda_version_text(driver.version), cuda_version_text(needed)));
  }
  if (driver.init_error != CUDA_SUCCESS && driver.init_error != CUDA_ERROR_NO_DEVICE) {
    return verdict_of(code::of_cuda_error(driver.init_error),
                      core::format("the driver {} failed to start with error {} ({})", driver.path,
                                   driver.init_error, driver.init_error_name));
  }
  if (driver.device_count == 0) {
    return diagnose_no_device(driver);
  }
  return std::nullopt;
}

} // namespace core
