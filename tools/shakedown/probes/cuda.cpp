#include "os/paths.hpp"
#include "probes/probes.hpp"
#include "text/text.hpp"

#include <core/driver.hpp>
#include <core/resources.hpp>

#include <cuda.h>

#include <dlfcn.h>

#include <array>

namespace shakedown {
namespace {

using core::call_driver;

void tell_library(const teller& tell) {
  Dl_info where{};
  if (dladdr(core::driver_symbol("cuDriverGetVersion"), &where) == 0) {
    return;
  }
  const std::string path = resolve(where.dli_fname);
  tell("driver.library", path);
  if (const std::string release = release_in_name(path); !release.empty()) {
    tell("driver.version", release);
  }
}

void tell_gpu(const teller& tell, const std::vector<CUdevice>& devices, std::size_t ordinal) {
  const CUdevice device = devices[ordinal];
  const auto say = [&](fact_key name, const std::string& value) {
    tell(format("gpu.{}.{}", ordinal, name.text()), value);
  };
  std::array<char, 256> model{};
  call_driver<decltype(cuDeviceGetName)>("cuDeviceGetName", model.data(), 255, device);
  say("name", model.data());
  const core::gpu_uuids uuids = core::read_uuids(device);
  say("uuid", uuids.own.empty() ? uuids.board : uuids.own);
  if (uuids.is_instance()) {
    say("board", uuids.board);
  }

  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    call_driver<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute", &value, which, device);
    return static_cast<unsigned>(value);
  };
  if (const unsigned major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR); major > 0) {
    say("architecture",
        format("{}{}", major, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)));
    say("sm_count", std::to_string(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)));
    say("pci", pci_address(attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                           attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                           attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)));
  }
  for (const auto& [trait, which] :
       {std::pair{fact_key{"integrated"}, CU_DEVICE_ATTRIBUTE_INTEGRATED},
        {fact_key{"mps"}, CU_DEVICE_ATTRIBUTE_MPS_ENABLED}}) {
    if (attribute(which) != 0) {
      say(trait, "yes");
    }
  }
  if (std::size_t bytes = 0; call_driver<decltype(cuDeviceTotalMem)>("cuDeviceTotalMem_v2", &bytes,
                                                                     device) == CUDA_SUCCESS) {
    say("memory_mib", std::to_string(bytes >> 20U));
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
    say("peers", join(peers));
  }
}

} // namespace

void probe_cuda(const teller& tell, const std::string& root) {
  tell_library(tell); // before cuInit, so that a hang there still names it
  const core::driver_facts driver = core::probe_driver();
  if (driver.version > 0) {
    tell("driver.cuda", core::cuda_version_text(driver.version));
  }
  if (const auto raw = core::diagnose(driver)) {
    const core::verdict problem = core::blame_resources(*raw, root);
    tell("problem.code", problem.code);
    tell("problem.reason", problem.reason);
    tell("problem.cause", problem.cause);
    tell("problem.next", problem.next);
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
