#include "files.hpp"
#include "probes.hpp"
#include "text.hpp"

#include <src/diagnosis.hpp>

#include <cuda.h>

#include <dlfcn.h>

#include <array>

namespace shakedown {
namespace {

// `Function` is a type from cuda.h, so that the compiler checks the arguments.
template <class Function, class... Args>
bool call(void* library, const char* name, Args... args) {
  auto* function = reinterpret_cast<Function*>(dlsym(library, name));
  return function != nullptr && function(args...) == CUDA_SUCCESS;
}

std::string uuid_of(void* library, const char* function, CUdevice device) {
  CUuuid uuid{};
  if (!call<decltype(cuDeviceGetUuid)>(library, function, &uuid, device)) {
    return "";
  }
  std::string text = "GPU-";
  for (const char byte : uuid.bytes) {
    text += format("{:02x}", static_cast<unsigned char>(byte));
  }
  for (const std::size_t dash : {12U, 17U, 22U, 27U}) {
    text.insert(dash, "-");
  }
  return text;
}

// The driver's files are named for its release: libcuda.so.1 links to libcuda.so.580.65.06.
void tell_library(const teller& tell, void* library) {
  Dl_info where{};
  if (dladdr(dlsym(library, "cuDriverGetVersion"), &where) == 0) {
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

void tell_gpu(const teller& tell, void* library, const std::vector<CUdevice>& devices,
              std::size_t ordinal) {
  const CUdevice device = devices[ordinal];
  const std::string prefix = format("gpu.{}.", ordinal);
  std::array<char, 256> name{};
  call<decltype(cuDeviceGetName)>(library, "cuDeviceGetName", name.data(), 255, device);
  tell(prefix + "name", name.data());
  // They differ under MIG: the second version names the instance, and the first its board.
  tell(prefix + "uuid", uuid_of(library, "cuDeviceGetUuid_v2", device));
  tell(prefix + "board", uuid_of(library, "cuDeviceGetUuid", device));

  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    call<decltype(cuDeviceGetAttribute)>(library, "cuDeviceGetAttribute", &value, which, device);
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
        call<decltype(cuDeviceCanAccessPeer)>(library, "cuDeviceCanAccessPeer", &reaches, device,
                                              devices[other]) &&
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
  // Before cuInit, so that a hang there still names the library.
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library != nullptr) {
    tell_library(tell, library);
  }
  const sample::driver_facts driver = sample::probe_driver();
  if (driver.version > 0) {
    tell("driver.cuda", format("{}.{}", driver.version / 1000, driver.version % 1000 / 10));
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
    call<decltype(cuDeviceGet)>(library, "cuDeviceGet", &devices.emplace_back(ordinal), ordinal);
  }
  for (std::size_t ordinal = 0; ordinal < devices.size(); ++ordinal) {
    tell_gpu(tell, library, devices, ordinal);
  }
}

} // namespace shakedown
