#include "doctor/probes.hpp"
#include "os/files.hpp"
#include "text/text.hpp"

#include <core/driver.hpp>

#include <cuda.h>

#include <dlfcn.h>

#include <array>

namespace shakedown {
namespace {

using sample::call_driver;

std::string uuid_of(const char* function, CUdevice device) {
  CUuuid uuid{};
  const bool known =
      call_driver<decltype(cuDeviceGetUuid)>(function, &uuid, device) == CUDA_SUCCESS;
  return known ? sample::uuid_text(uuid.bytes) : "";
}

// The driver's files are named for its release: libcuda.so.1 links to libcuda.so.580.65.06.
void tell_library(const teller& tell) {
  Dl_info where{};
  if (dladdr(sample::driver_symbol("cuDriverGetVersion"), &where) == 0) {
    return;
  }
  const std::string path = resolve(where.dli_fname);
  tell("driver.library", path);
  constexpr std::string_view stem = "libcuda.so.";
  const std::string name = path.substr(path.rfind('/') + 1);
  if (name.starts_with(stem) && leading_number(name.substr(stem.size())) >= 100) {
    tell("driver.version", name.substr(stem.size()));
  }
}

void tell_gpu(const teller& tell, const std::vector<CUdevice>& devices, std::size_t ordinal) {
  const CUdevice device = devices[ordinal];
  const std::string prefix = format("gpu.{}.", ordinal);
  std::array<char, 256> name{};
  call_driver<decltype(cuDeviceGetName)>("cuDeviceGetName", name.data(), 255, device);
  tell(prefix + "name", name.data());
  // They differ under MIG: the second version names the instance, and the first its board.
  tell(prefix + "uuid", uuid_of("cuDeviceGetUuid_v2", device));
  tell(prefix + "board", uuid_of("cuDeviceGetUuid", device));

  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    call_driver<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute", &value, which, device);
    return value;
  };
  if (const int major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR); major > 0) {
    tell(prefix + "architecture",
         format("{}{}", major, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)));
  }
  words peers;
  for (std::size_t other = 0; other < devices.size(); ++other) {
    int reaches = 0;
    if (other != ordinal &&
        call_driver<decltype(cuDeviceCanAccessPeer)>("cuDeviceCanAccessPeer", &reaches, device,
                                                     devices[other]) == CUDA_SUCCESS &&
        reaches != 0) {
      peers.push_back(std::to_string(other));
    }
  }
  if (!peers.empty()) {
    tell(prefix + "peers", join(peers));
  }
}

} // namespace

void probe_cuda(const teller& tell) {
  tell_library(tell); // before cuInit, so that a hang there still names it
  const sample::driver_facts driver = sample::probe_driver();
  if (driver.version > 0) {
    tell("driver.cuda", sample::cuda_version_text(driver.version));
  }
  if (const auto problem = sample::diagnose(driver)) {
    tell("problem.code", problem->code);
    tell("problem.reason", problem->reason);
    tell("problem.cause", problem->cause);
    tell("problem.next", problem->next);
    return;
  }
  std::vector<CUdevice> devices;
  for (int ordinal = 0; ordinal < driver.device_count; ++ordinal) {
    call_driver<decltype(cuDeviceGet)>("cuDeviceGet", &devices.emplace_back(ordinal), ordinal);
  }
  for (std::size_t ordinal = 0; ordinal < devices.size(); ++ordinal) {
    tell_gpu(tell, devices, ordinal);
  }
}

} // namespace shakedown
