// Not every toolkit install has nvml.h, so the few types and numbers used are spelled out here.
// NVML never changes the signature behind a name.
#include "doctor/probes.hpp"
#include "text/text.hpp"

#include <dlfcn.h>

#include <array>

namespace shakedown {
namespace {

using handle = void*;

constexpr int success = 0;
constexpr int function_not_found = 13;
constexpr int gpu_is_lost = 15;
constexpr int reset_required = 16;

constexpr int corrected_errors = 0;
constexpr int uncorrected_errors = 1;
constexpr int since_driver_load = 0;

// nvmlGpuFabricInfo_v2_t
struct fabric_info {
  unsigned version = sizeof(fabric_info) | (2U << 24U);
  std::array<unsigned char, 16> cluster{};
  int status{};
  unsigned clique{};
  unsigned char state{};
  unsigned health{};
};
static_assert(sizeof(fabric_info) == 36);

template <class... Args>
int call(void* library, const char* name, Args... args) {
  auto* function = reinterpret_cast<int (*)(Args...)>(dlsym(library, name));
  return function == nullptr ? function_not_found : function(args...);
}

std::string word_for(unsigned number, const words& names) {
  return number < names.size() ? names[number] : std::to_string(number);
}

// What a GPU does not support stays unknown, which is normal.
void tell_gpu(const teller& tell, void* library, unsigned index) {
  const auto say = [&](const char* name, const std::string& value) {
    tell(format("gpu.{}.{}", index, name), value);
  };
  const auto answered = [&](int error) {
    if (error == gpu_is_lost || error == reset_required) {
      say("state", error == gpu_is_lost ? "lost" : "in need of a reset");
    }
    return error == success;
  };
  handle device = nullptr;
  say("name", "");
  if (!answered(call(library, "nvmlDeviceGetHandleByIndex_v2", index, &device))) {
    return;
  }
  const auto ask = [&](const char* function, auto... args) {
    return answered(call(library, function, device, args...));
  };

  for (const auto& [name, function] : {std::pair{"name", "nvmlDeviceGetName"},
                                       {"uuid", "nvmlDeviceGetUUID"},
                                       {"vbios", "nvmlDeviceGetVbiosVersion"}}) {
    if (std::array<char, 97> text{}; ask(function, text.data(), 96U)) {
      say(name, text.data());
    }
  }
  for (const auto& [name, function] :
       {std::pair{"pcie.generation", "nvmlDeviceGetCurrPcieLinkGeneration"},
        {"pcie.generation_max", "nvmlDeviceGetMaxPcieLinkGeneration"},
        {"pcie.width", "nvmlDeviceGetCurrPcieLinkWidth"},
        {"pcie.width_max", "nvmlDeviceGetMaxPcieLinkWidth"}}) {
    if (unsigned number = 0; ask(function, &number)) {
      say(name, std::to_string(number));
    }
  }
  for (const auto& [name, kind] :
       {std::pair{"ecc.corrected", corrected_errors}, {"ecc.uncorrected", uncorrected_errors}}) {
    if (unsigned long long count = 0;
        ask("nvmlDeviceGetTotalEccErrors", kind, since_driver_load, &count)) {
      say(name, std::to_string(count));
    }
  }
  unsigned mode = 0;
  if (ask("nvmlDeviceGetComputeMode", &mode)) {
    say("compute_mode", word_for(mode, {"default", "exclusive", "prohibited", "exclusive"}));
  }
  if (unsigned pending = 0; ask("nvmlDeviceGetMigMode", &mode, &pending)) {
    say("mig", word_for(mode, {"off", "on"}));
  }
  if (fabric_info fabric; ask("nvmlDeviceGetGpuFabricInfoV", &fabric)) {
    const std::string end =
        fabric.status == success ? "ready" : format("failed with error {}", fabric.status);
    say("fabric", word_for(fabric.state, {"none", "not started", "in progress", end}));
  }
}

} // namespace

void probe_nvml(const teller& tell) {
  void* library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  if (library == nullptr) {
    tell("error", dlerror());
    return;
  }
  unsigned count = 0;
  int error = call(library, "nvmlInit_v2");
  if (error == success) {
    error = call(library, "nvmlDeviceGetCount_v2", &count);
  }
  if (error != success) {
    tell("error", format("it failed to start with error {}", error));
    return;
  }
  if (std::array<char, 81> version{};
      call(library, "nvmlSystemGetDriverVersion", version.data(), 80U) == success) {
    tell("version", version.data());
  }
  for (unsigned index = 0; index < count; ++index) {
    tell_gpu(tell, library, index);
  }
  call(library, "nvmlShutdown");
}

} // namespace shakedown
